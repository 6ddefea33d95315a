import { isAlias, isScalar, parseDocument, visit } from 'yaml';
import type { SqlPolicy } from '../model/definitions.js';
import { keptText } from '../sql/mask.js';
import { isQuery } from './sources.js';

const SQL_KEYS = ['expr', 'filter', 'on', 'default'];

/** The same YAML with each piece of SQL in it masked or emptied. Only for YAML that has parsed. */
export function withSqlKept(yaml: string, policy: SqlPolicy): string {
  if (policy === 'whole') return yaml;

  const document = parseDocument(yaml, { version: '1.2', uniqueKeys: false, logLevel: 'silent' });

  visit(document, {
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
