import { backtick, hasSparkVariable, isHiveCatalog, parseTableName } from '../../model/names.js';
import { comments, placeOf, stringLiteral } from '../../sql/scripts.js';
import { fieldGrid, type Grid } from '../../text/grid.js';
import { counted } from '../../text/phrases.js';
import type { ExposedColumn, ExposureReport } from './exposure-report.js';

export const EXPOSURE_GRID: Grid<ExposedColumn> = fieldGrid(
  [
    ...(['table', 'column', 'owner', 'tag', 'from_table', 'from_column'] as const),
    ...(['extra_reader_count', 'extra_readers', 'through', 'is_access_complete'] as const),
    ...(['lacks', 'treatment', 'certainty', 'is_tagged', 'path'] as const),
  ],
  (column) => [{ ...column, path: pathText(column.path) }],
);

const HEADER = `-- Gives each column the sensitive tags of its source. Review it before you run it.
-- Tagging takes APPLY TAG on the table, and ASSIGN on a governed tag. A tag takes nobody's access away.
`;

export function pathText(path: ExposedColumn['path']): string {
  return path.map(({ table, column }) => `${table}.${column}`).join(' > ');
}

/** The missing tags, for a person to review and apply. */
export function taggingSql({ columns, untagged }: ExposureReport): string {
  const missing = columns.filter(({ is_tagged }) => !is_tagged);
  const others = untagged - missing.length;

  const places = missing.flatMap(({ table }) => placeOf(table)?.instance ?? []);
  const hasMetastores = new Set(places).size > 1;

  return [
    HEADER +
      comments(
        others > 0 ? [`--all adds ${counted(others, 'column')} that no more people can read.`] : [],
      ),
    ...missing.map((column) => statementFor(column, hasMetastores)),
  ].join('\n');
}

function statementFor(exposed: ExposedColumn, hasMetastores: boolean): string {
  const { table, column, tags, treatment, certainty, path } = exposed;
  const remarks = [pathText(path)];

  const place = placeOf(table);
  if (place === undefined || isHiveCatalog(parseTableName(table)?.catalog ?? ''))
    return comments([...remarks, 'It is not in Unity Catalog, so this script cannot tag it.']);

  const pairs = tags.map(
    ({ name, value }) => `${stringLiteral(name)} = ${stringLiteral(value ?? '')}`,
  );
  const statement = `ALTER TABLE ${place.target} ALTER COLUMN ${backtick(column)} SET TAGS (${pairs.join(', ')});`;

  if (hasSparkVariable(statement))
    return comments([...remarks, 'A name or a tag is not safe in SQL. Tag it by hand.']);

  const doubts = [
    treatment !== null && `It is ${treatment}, so decide whether it needs the tag.`,
    certainty === 'possible' && 'Check that it holds these values.',
    hasMetastores &&
      `Run it on ${place.instance || 'the metastore with no platform_instance'} alone.`,
  ].filter((doubt) => doubt !== false);

  return doubts.length > 0
    ? comments([...remarks, ...doubts, statement])
    : `${comments(remarks)}${statement}\n`;
}
