import { uniqBy } from 'es-toolkit/array';
import type { Table } from '../../model/inventory.js';
import type { ColumnPair } from '../../model/lineage.js';
import { type FirstWrite, isCopying, type TableOrigin } from '../../model/origins.js';
import { isShallowCloneType } from '../../model/table-types.js';
import type { StatementLineage } from '../../sql/lineage.js';
import { compareText } from '../../text/phrases.js';

/** Column lineage cannot tell `amount AS value` from `sum(amount) AS total`, but the new name may. */
const AGGREGATE = /(?<![a-z])(sum|total|avg|mean|min|max|count|cnt|n)(?![a-z])/;

/** Says how a write made a table: from its statement, or else from its column lineage. */
export function classifyOrigin(
  write: FirstWrite,
  statement: StatementLineage | undefined,
  table: Table,
  source: Table | undefined,
): Pick<TableOrigin, 'kind' | 'isShallow' | 'isRepeatable' | 'isFiltered' | 'renames'> {
  const isShallow = statement?.copy === 'shallow_clone' || isShallowCloneType(table.type);
  const kind = isShallow ? 'clone' : kindOf(write, statement, table, source);

  return {
    kind,
    isShallow,
    isRepeatable: statement?.creation === 'replace',
    isFiltered: statement ? statement.copy === 'filtered_projection' : null,
    renames: isCopying({ kind }) ? renamesIn(write, statement) : [],
  };
}

function kindOf(
  { from, mappings }: FirstWrite,
  statement: StatementLineage | undefined,
  table: Table,
  source: Table | undefined,
): TableOrigin['kind'] {
  if (from.length > 1) return 'transformation';
  if (from.length === 0) return null;

  if (statement?.copy === null) return 'transformation';
  if (statement) return statement.copy === 'deep_clone' ? 'clone' : 'projection';

  if (mappings === null) return null;
  if (!mappings.isOneToOne || mappings.renames.some(isAggregate)) return 'transformation';
  if (mappings.columns !== table.columns?.length) return null;

  return keepsTypes(table, source, mappings.renames) ? 'projection' : 'transformation';
}

function isAggregate({ source, target }: ColumnPair): boolean {
  return AGGREGATE.test(target) && !AGGREGATE.test(source);
}

/** A column that the source no longer has says nothing either way. */
function keepsTypes(table: Table, source: Table | undefined, renames: ColumnPair[]): boolean {
  const types = new Map(source?.columns?.map(({ name, type }) => [name.toLowerCase(), type]));
  const oldNames = new Map(renames.map(({ source, target }) => [target, source]));

  return (table.columns ?? []).every(({ name, type }) => {
    const before = types.get(oldNames.get(name.toLowerCase()) ?? name.toLowerCase());

    return !before || !type || before === type;
  });
}

function renamesIn({ mappings }: FirstWrite, statement?: StatementLineage): ColumnPair[] {
  const selected = (statement?.outputs ?? []).flatMap(({ name, from }) =>
    from.map(({ column }) => ({ source: column.toLowerCase(), target: name.toLowerCase() })),
  );

  return uniqBy([...(mappings?.renames ?? []), ...selected], ({ target }) => target)
    .filter(({ source, target }) => source !== target)
    .sort((a, b) => compareText(a.target, b.target));
}
