import { backtick, parseGlueCatalog, parseTableName } from '../../model/names.js';
import { fieldGrid, type Grid } from '../../text/grid.js';
import { oneLine } from '../../text/printable.js';
import type { CleanupItem, CleanupPlan } from './cleanup-report.js';

export const CLEANUP_GRID: Grid<CleanupPlan> = fieldGrid(
  [
    'table',
    'keeper',
    'verdict',
    'why',
    'owner',
    'readers',
    'consumers',
    'downstream',
    'last_use',
    'can_read',
    'access',
    'extra_readers',
    'shares_storage_with',
    'table_type',
    'group_id',
    'bytes',
    'evidence',
    'holds',
  ],
  ({ copies }) =>
    copies.map((copy) => ({
      ...copy,
      evidence: copy.evidence.map(({ kind }) => kind),
      holds: copy.holds.map(({ kind }) => kind),
      access: copy.access_is_complete ? 'complete' : 'possibly incomplete',
    })),
);

const HEADER = `-- Tags each copy with no use seen as deprecated, and drops nothing. Review it before you run it.
-- It takes APPLY TAG on each table, and ASSIGN on the tag system.certification_status.
`;

export function cleanupSql({ copies }: CleanupPlan): string {
  return [HEADER, ...copies.map(statementFor)].join('\n');
}

function statementFor({ table, keeper, verdict, why, owner }: CleanupItem): string {
  const remarks = [
    `${table}: ${verdict}. Its keeper is ${keeper}.${owner === null ? '' : ` Its owner is ${owner}.`}`,
    why,
  ];

  if (verdict !== 'no use seen') return comments(remarks);

  const name = parseTableName(table);
  if (!name || parseGlueCatalog(name.catalog)) {
    return comments([...remarks, 'It is in AWS Glue, so this script cannot tag it.']);
  }

  // Spark replaces ${...} with a variable's value, even between backticks.
  if (table.includes('${'))
    return comments([...remarks, 'Its name is not safe in SQL. Tag it by hand.']);

  const [catalog = '', ...instance] = name.catalog.split(':').reverse();
  if (instance.length > 0) remarks.push(`Run this on ${instance.reverse().join(':')} alone.`);

  const target = [catalog, name.schema, name.table].map(backtick).join('.');

  return `${comments(remarks)}ALTER TABLE ${target} SET TAGS ('system.certification_status' = 'deprecated');\n`;
}

/** A line break in a name would end the comment, and let the rest of the name run as SQL. */
function comments(lines: string[]): string {
  return lines.map((line) => `-- ${oneLine(line).replaceAll('${', '$ {')}\n`).join('');
}
