import { z } from 'zod';
import { groupBy } from '../../../model/collections.js';
import { ANONYMOUS, type Consumer, type Role, type Use } from '../../../model/consumers.js';
import { dayNumber } from '../../../model/day-sets.js';
import type { ActivityObservation } from '../../../model/lineage.js';
import { DAY_MS } from '../../../model/time.js';
import type { MapNames } from '../map-names.js';
import type { Row } from '../system-tables.js';
import { integer, packedList, text } from './cells.js';
import { consumerCells, toConsumer, toUse, useCells } from './consumers.js';
import { targetCells, toTargetEnd } from './lineage.js';

const role = z.enum(['read', 'feed', 'indirect', 'write']);

const activityRow = targetCells.extend({
  packed: packedList(useCells.extend({ role })),
  packed_columns: packedList(
    consumerCells.extend({ role, last_day: integer, names: z.array(z.string()) }),
  ),
});

const auditRow = targetCells.extend({
  packed: packedList(useCells.extend({ recipient: text, operation: text })),
});

/** `undated` is the time to give an event that has none, which only an export can hold. */
export function toActivity(unchecked: Row, names: MapNames, undated: number): ActivityObservation {
  const row = activityRow.parse(unchecked);

  const identity = (use: Consumer & { role: Role }): string => `${use.role} ${use.kind} ${use.id}`;
  const columnGroups = groupBy(
    row.packed_columns.map((cells) => ({ ...cells, ...toConsumer(cells) })),
    identity,
  );

  const bare = row.packed.map((cells) => toUse(cells, cells.role, undated));
  const namesakes = groupBy(bare, identity);

  const uses = bare.map((use): Use => {
    // A copy of column lineage may lack the workspace. That matters only if two have the same id.
    const isAlone = namesakes
      .get(identity(use))
      ?.every(({ workspace }) => workspace === use.workspace);

    const columns = (columnGroups.get(identity(use)) ?? [])
      .filter(
        ({ workspace }) =>
          workspace === use.workspace || (isAlone && (!workspace || !use.workspace)),
      )
      .map(({ names, last_day }) => ({
        names: names.sort(),
        lastSeen: (last_day ?? dayNumber(undated)) * DAY_MS,
      }));

    return { ...use, columns: columns.sort((a, b) => a.lastSeen - b.lastSeen) };
  });

  return { kind: 'activity', target: toTargetEnd(row, null, names), uses };
}

export function toAuditedActivity(
  unchecked: Row,
  names: MapNames,
  undated: number,
): ActivityObservation {
  const row = auditRow.parse(unchecked);

  const uses = row.packed.flatMap(({ recipient, operation, ...cells }) => {
    const id = recipient ?? cells.who;
    const kind = recipient === null ? 'engine' : 'recipient';
    const consumer = id === null ? ANONYMOUS : { kind, id, workspace: null };
    const roles: Role[] = operation === 'READ_WRITE' ? ['read', 'write'] : ['read'];

    return roles.map((each) => ({ ...toUse(cells, each, undated), ...consumer }));
  });

  return { kind: 'activity', target: toTargetEnd(row, null, names), uses };
}
