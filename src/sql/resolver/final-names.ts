import type { ColumnName, StatementLineage, WrittenName } from '../lineage.js';

/** A table that a script fills and then renames goes by the name that it ends up with. */
export function withFinalNames(statements: StatementLineage[]): StatementLineage[] {
  if (statements.every(({ renamesTo }) => renamesTo === undefined)) return statements;

  const filled = new Map<WrittenName, { name: WrittenName }>();

  // Each statement notes which of the filled tables it touches, whose names may still change.
  const noted = statements.map((statement) => {
    const { operation, reads, writes, changes, renamesTo, isTemporary } = statement;
    if (writes !== null && !isTemporary && !filled.has(writes))
      filled.set(writes, { name: writes });

    const touched = new Map([...reads, writes ?? ''].map((name) => [name, filled.get(name)]));
    const changed = filled.get(changes ?? '');

    if (changed && (renamesTo !== undefined || operation === 'DROP')) filled.delete(changed.name);

    if (changed && renamesTo !== undefined) {
      changed.name = renamesTo;
      filled.set(renamesTo, changed);
    }

    return { statement, touched };
  });

  return noted.map(({ statement, touched }) =>
    withNames(statement, (name) => touched.get(name)?.name ?? name),
  );
}

function withNames(
  statement: StatementLineage,
  nameOf: (table: WrittenName) => WrittenName,
): StatementLineage {
  const moved = (columns: ColumnName[]): ColumnName[] =>
    columns.map((column) => ({ ...column, table: nameOf(column.table) }));

  return {
    ...statement,
    reads: statement.reads.map(nameOf),
    writes: statement.writes && nameOf(statement.writes),
    outputs: statement.outputs.map(({ name, from }) => ({ name, from: moved(from) })),
    stars: statement.stars.map(nameOf),
    used: moved(statement.used),
    mayUse: moved(statement.mayUse),
    usesAllOf: statement.usesAllOf.map(nameOf),
  };
}
