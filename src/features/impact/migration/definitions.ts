import { parseTableName } from '../../../model/names.js';
import { analyser } from '../../../sql/analyser.js';
import type { TableDefinition } from '../../../sql/ddl/ddl.js';
import {
  type ColumnName,
  SqlError,
  type SqlRequest,
  type StatementLineage,
  UNNAMED,
  type WrittenName,
} from '../../../sql/lineage.js';
import { parseWrittenName } from '../../../sql/names.js';
import type { Draft, Slot } from './draft.js';
import type { DraftColumn, DraftDefinition } from './draft-table.js';
import { type NameResolver, onlyOne } from './name-resolver.js';

/** Works out the columns that a CREATE gives the table at `key`, and what a view's text needs. */
export async function readDefinition(
  { columns, model, sql, viewText }: TableDefinition,
  key: string,
  draft: Draft,
  names: NameResolver,
): Promise<DraftDefinition> {
  const listed = columns.length > 0 ? columns : undefined;

  if (model) return { columns: (await draft.slotAt(names.keyOf(model))).current?.knownColumns() };
  if (sql === undefined) return { columns: listed };

  const outline = await lineageOf({ sql });
  const sources = new Map<WrittenName, Slot>();
  const schemas = new Map<WrittenName, string[]>();

  for (const name of outline.reads) {
    const candidates = names.candidates(parseWrittenName(name));
    const slot = await draft.slotAt(onlyOne(name, nearest(candidates, key)));
    const known = slot.current?.knownColumns()?.map((column) => column.name);

    sources.set(name, slot);
    if (known) schemas.set(name, known);
  }

  const resolved = await lineageOf({ sql, schemas });
  const needed = neededColumns(outline, resolved);

  const inputs = [...sources].map(([name, slot]) => ({
    key: slot.key,
    columns: needed.filter(({ table }) => table === name).map(({ column }) => column),
  }));

  return {
    columns: listed ?? outputColumns(resolved),
    view: viewText === undefined ? undefined : { text: viewText, inputs },
  };
}

async function lineageOf(request: SqlRequest): Promise<StatementLineage> {
  const analysis = await analyser.lineage(request);
  if ('failure' in analysis) throw new SqlError(analysis.failure.reason, analysis.failure.message);

  const [statement] = analysis.result;
  if (statement === undefined) throw new SqlError('syntax', 'It has no query.');

  return statement;
}

/** Of several tables with one name, a query most likely means the one beside its own table. */
function nearest(candidates: string[], key: string): string[] {
  const own = parseTableName(key);

  const beside = candidates.filter((candidate) => {
    const name = parseTableName(candidate);

    return name?.catalog === own?.catalog && name?.schema === own?.schema;
  });

  return beside.length > 0 ? beside : candidates;
}

function outputColumns({ outputs, unresolved }: StatementLineage): DraftColumn[] | undefined {
  const areKnown = !unresolved.includes('*') && outputs.every(({ name }) => name !== UNNAMED);

  return areKnown ? outputs.map(({ name }) => ({ name, type: null })) : undefined;
}

/** A column that is already gone resolves to nothing, so only the parse without schemas shows it. */
function neededColumns(outline: StatementLineage, resolved: StatementLineage): ColumnName[] {
  const placed = new Set([
    ...resolved.used.map(({ column }) => column),
    ...resolved.outputs
      .map(({ name }) => name)
      .filter((name) => !resolved.unresolved.includes(name)),
  ]);

  return [
    ...resolved.used,
    ...outline.used,
    ...outline.mayUse.filter(({ column }) => !placed.has(column)),
  ];
}
