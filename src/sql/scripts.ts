// For the scripts that lakemap prints and a person runs.

import { backtick, parseGlueCatalog, parseTableName } from '../model/names.js';
import { oneLine } from '../text/printable.js';

/** Undefined for a table in Glue. `instance` is empty unless the config gives its source one. */
export function placeOf(table: string): { instance: string; target: string } | undefined {
  const name = parseTableName(table);
  if (!name || parseGlueCatalog(name.catalog)) return undefined;

  const [catalog = '', ...instance] = name.catalog.split(':').reverse();

  return {
    instance: instance.reverse().join(':'),
    target: [catalog, name.schema, name.table].map(backtick).join('.'),
  };
}

/** A line break in a name would end the comment, and let the rest of the name run as SQL. */
export function comments(lines: string[]): string {
  return lines.map((line) => `-- ${oneLine(line).replaceAll('${', '$ {')}\n`).join('');
}

export function stringLiteral(text: string): string {
  return `'${text.replace(/['\\]/g, '\\$&')}'`;
}
