import { isPair, isScalar, parseDocument, type Scalar, visit } from 'yaml';
import { maskInSql } from './in-sql.js';
import { maskInText, mayHoldCredentials } from './in-text.js';

const SQL_KEYS = ['expr', 'filter', 'on', 'source'];

/** Masks a metric view's YAML, and the SQL in it. YAML with no credential is returned untouched. */
export function maskInYaml(yaml: string): string {
  if (!mayHoldCredentials(yaml)) return yaml;

  const document = parseDocument(yaml, { version: '1.2', uniqueKeys: false, logLevel: 'silent' });
  if (document.errors.length > 0) return maskInText(yaml);

  let isChanged = false;

  const masked = (text: string, mask = maskInText): string => {
    const result = mask(text);
    isChanged ||= result !== text;

    return result;
  };

  const maskComments = (holder: Pick<Scalar, 'comment' | 'commentBefore'>): void => {
    holder.comment &&= masked(holder.comment);
    holder.commentBefore &&= masked(holder.commentBefore);
  };

  maskComments(document);

  visit(document, {
    Node(_, node, path) {
      maskComments(node);
      if (!isScalar(node) || typeof node.value !== 'string') return;

      const pair = path.at(-1);
      const isSql = isPair(pair) && SQL_KEYS.includes(String(pair.key));

      node.value = masked(node.value, isSql ? maskInSql : maskInText);
    },
  });

  return isChanged ? document.toString({ lineWidth: 0 }) : yaml;
}
