import { backtick } from '../model/names.js';
import type { StatementLineage, WrittenName } from './lineage.js';
import { parseWrittenName } from './names.js';

export interface ScriptSummary {
  reads: string[];
  writes: string[];
  /** Each is from `table.column` to `target.column`, or to the name of a query's output. */
  columns: [from: string, to: string][];
  used: string[];
  unresolved: string[];
}

/** Flattens a script's lineage into text. `t.*` is a star that could not be expanded. */
export function summarise(statements: StatementLineage[]): ScriptSummary {
  const unique = <Item>(pick: (statement: StatementLineage) => Item[]): Item[] => [
    ...new Map(statements.flatMap(pick).map((item) => [JSON.stringify(item), item])).values(),
  ];

  return {
    reads: unique(({ reads }) => reads.map(display)),
    writes: unique(({ writes }) => (writes === null ? [] : [display(writes)])),
    columns: unique(({ writes, outputs, stars }) => [
      ...outputs.flatMap(({ name, from }) =>
        from.map(({ table, column }): [string, string] => [
          dotted(table, column),
          dotted(writes, name),
        ]),
      ),
      ...stars.map((table): [string, string] => [dotted(table, '*'), dotted(writes, '*')]),
    ]),
    used: unique(({ used }) => used.map(({ table, column }) => dotted(table, column))),
    unresolved: unique(({ writes, unresolved }) => unresolved.map((name) => dotted(writes, name))),
  };
}

/** For display, only a part that contains a dot needs backticks. */
function display(name: WrittenName): string {
  const reference = parseWrittenName(name);
  if ('path' in reference) return name;

  return reference.parts.map((part) => (part.includes('.') ? backtick(part) : part)).join('.');
}

function dotted(table: WrittenName | null, column: string): string {
  return table === null ? column : `${display(table)}.${column}`;
}
