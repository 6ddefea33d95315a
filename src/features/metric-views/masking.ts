import { type Document, isAlias, isScalar, type Node, parseDocument, visit } from 'yaml';
import type { SqlPolicy } from '../../model/definitions.js';
import { keptText } from '../../sql/mask.js';
import { isQuery } from './sources.js';

const SQL_KEYS = ['expr', 'filter', 'on', 'default'];

/** Masks or empties the SQL and drops comments, unless the policy is `whole`. The YAML must be valid. */
export function applySqlPolicyToYaml(yaml: string, policy: SqlPolicy): string {
  if (policy === 'whole') return yaml;

  const document = parseDocument(yaml, { version: '1.2', uniqueKeys: false, logLevel: 'silent' });

  dropComments(document);

  visit(document, {
    Node: (_, node) => dropComments(node),

    Pair(_, pair) {
      const { key } = pair;
      const value = isAlias(pair.value) ? pair.value.resolve(document) : pair.value;
      if (!isScalar(key) || !isScalar(value)) return;

      const text = String(value.value);
      const isSql =
        SQL_KEYS.includes(String(key.value)) || (key.value === 'source' && isQuery(text));

      if (isSql) value.value = keptText(text, policy);
    },
  });

  return document.toString({ lineWidth: 0 });
}

function dropComments(holder: Pick<Document, 'comment' | 'commentBefore'> | Node): void {
  holder.comment = null;
  holder.commentBefore = null;
}
