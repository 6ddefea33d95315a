import { type FoundNode, requireColumn } from '../lineage/find-node.js';
import type { ProposedChanges } from './impact-report.js';

/** The proposal to change or drop a table, or to drop one of its columns. */
export function proposeChange(found: FoundNode, typedColumn: string | undefined): ProposedChanges {
  const { name: table, kind } = found.node;
  const column = typedColumn === undefined ? null : requireColumn(found, typedColumn);

  const what =
    column === null
      ? ({ kind: 'redefine', description: `Dropping or replacing ${table}.` } as const)
      : ({ kind: 'drop', description: `Dropping ${table}.${column}.` } as const);

  return {
    changes: [{ ...what, table, column, certainty: 'sure', line: null }],
    blindSpots:
      kind === 'missing'
        ? [`${table} is not in the inventory, and is known only from its use.`]
        : [],
  };
}
