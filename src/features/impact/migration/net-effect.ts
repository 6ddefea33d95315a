import { parseTableName } from '../../../model/names.js';
import { PATH_PREFIX } from '../../../sql/lineage.js';
import type { View } from '../../../store/schema.js';
import { readRecords } from '../../inventory/store/records.js';
import type { Change } from '../change.js';
import { changesAt, isRedefined } from './changes.js';
import type { Draft, Slot } from './draft.js';

interface MigrationEffect {
  /** In the order of their lines. */
  changes: Change[];
  /** The keys of the stored tables and views that the script drops or mends. */
  redefined: string[];
  blindSpots: string[];
}

/** Compares a finished draft with the map. */
export async function netEffect(view: View, draft: Draft): Promise<MigrationEffect> {
  const slots = [...draft.slots.values()];
  const lastNames = new Map(slots.flatMap(({ key, current }) => (current ? [[current, key]] : [])));
  const texts = await readRecords(
    view,
    'views',
    slots.filter(isRedefined).map(({ key }) => key),
  );

  const outcomes = slots.map((slot) => {
    const newName = slot.first && lastNames.get(slot.first);
    const storedText = texts.get(slot.key)?.flatMap(({ content }) => content.definition ?? [])[0];

    const changes = changesAt(slot, { newName, storedText });
    const isDropped = slot.current === undefined && newName === undefined;
    const isMended = isRedefined(slot) && !needsWhatIsGone(slot, draft);

    return {
      changes: parseTableName(slot.key) && !slot.key.startsWith(PATH_PREFIX) ? changes : [],
      redefined: slot.stored && (isDropped || isMended) ? [slot.key] : [],
      blindSpots: blindSpotsOf(slot, changes),
    };
  });

  return {
    changes: outcomes
      .flatMap(({ changes }) => changes)
      .sort((a, b) => (a.line ?? 0) - (b.line ?? 0)),
    redefined: outcomes.flatMap(({ redefined }) => redefined),
    blindSpots: outcomes.flatMap(({ blindSpots }) => blindSpots),
  };
}

function needsWhatIsGone({ current }: Slot, { slots }: Draft): boolean {
  const inputs = current?.definition?.view?.inputs ?? [];

  return inputs.some(({ key, columns }) => {
    const { stored, current: source, line } = slots.get(key) ?? {};
    if (source === undefined) return line !== undefined;

    const existed = (column: string): boolean | undefined =>
      source.editedAt.has(column) ||
      stored?.columns?.some(({ name }) => name.toLowerCase() === column);

    return columns.some((column) => source.lacks(column) && existed(column));
  });
}

function blindSpotsOf({ key, stored, first }: Slot, changes: Change[]): string[] {
  const [change] = changes;
  if (change === undefined) return [];

  if (stored === undefined)
    return [`Line ${change.line} changes ${key}, which is not among the map's tables.`];

  return changes
    .filter(({ column }) => column !== null && first?.assumed.includes(column))
    .map(
      ({ line, table, column }) =>
        `Line ${line} changes ${column}, which the map does not list as a column of ${table}.`,
    );
}
