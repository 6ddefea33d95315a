// Finds the copies that lineage shows, whatever they are called and wherever they are.

import { groupBy } from '../../../model/collections.js';
import { isScheduled } from '../../../model/consumers.js';
import type { Hold } from '../../../model/duplicates.js';
import { isCopying } from '../../../model/origins.js';
import { mayRunAgain } from '../../origins/one-off-copies.js';
import type { ColumnPool } from '../column-pool.js';
import type { IndexedTable } from '../weighted/table-classes.js';
import { differences, isMadeAfter, lackingColumns } from './differences.js';
import type { Families } from './families.js';
import { withFinalKeepers } from './keepers.js';
import { hintsOf, isDatedBeside, saysCopyOf } from './name-hints.js';
import type { CopyRole, Estate } from './role.js';
import { copiedFrom, refreshedFrom, replacedBy, UNWRITTEN } from './sentences.js';
import { type Copying, isLesser, isSuccession, reversed } from './successors.js';
import { tagByType } from './table-types.js';

interface Context {
  columns: ColumnPool;
  families: Families;
  now: number;
}

const EDITED: Hold = {
  kind: 'edited',
  message: 'It has been written since it was copied, so it may have rows of its own.',
};

const REFRESHED: Hold = { kind: 'refreshed', message: 'It is still being refreshed.' };

/** Each copy's keeper is the table that it was made from, which may be a copy too. */
export function traceCopies(tables: IndexedTable[], context: Context): Estate['traced'] {
  const find = lookupOf(tables, context.columns);
  const copies = new Map<IndexedTable, CopyRole>();
  const successions: Copying[] = [];

  for (const target of tables.filter(({ table }) => tagByType(table) === undefined)) {
    const { origin } = target.table.history;
    const [parent, another] = target.table.parents.keys();

    const source = find(origin ? origin.source : another === undefined ? parent : undefined);
    if (source === undefined || source === target) continue;

    const copying = origin && tookRows({ source, target, origin }, context);
    const copy = asRefreshed(source, target, context) ?? (copying && asOneOff(copying, context));

    if (copying && isSuccession(copying, context.columns)) successions.push(copying);
    else if (copy) copies.set(target, copy);
  }

  // A table that several have started from is their template, and none of them has replaced it.
  for (const [source, [only, another]] of groupBy(successions, ({ source }) => source)) {
    if (only && !another && !copies.has(source)) copies.set(source, asReplaced(only, context));
  }

  const finals = withFinalKeepers(copies);

  return new Map(
    [...copies].flatMap(([member, copy]) => {
      const original = finals.get(member)?.keeper;

      return original ? [[member, { ...copy, original }]] : [];
    }),
  );
}

/** Finds a table under any of its names. A view that only shows one table stands for that table. */
function lookupOf(
  tables: IndexedTable[],
  columns: ColumnPool,
): (key: string | undefined) => IndexedTable | undefined {
  const byKey = new Map<string | undefined, IndexedTable>();

  for (const each of tables) {
    byKey.set(each.table.key, each);
    for (const alias of each.table.aliases) byKey.set(alias.toLowerCase(), each);
  }

  return (key) => {
    const visited = new Set<IndexedTable>();
    let found = byKey.get(key);

    while (found?.table.type === 'VIEW') {
      const { table } = found;
      const [parent, another] = table.parents.keys();

      visited.add(found);
      found = another === undefined ? byKey.get(parent) : undefined;
      if (!found || visited.has(found) || lackingColumns(table, found.table, columns).length > 0)
        return undefined;
    }

    return found;
  };
}

/** With neither its statement nor column lineage, a write that added no column is taken for a copy. */
function tookRows(copying: Copying, { columns }: Context): Copying | undefined {
  const { source, target, origin } = copying;
  if (origin.kind !== null) return isCopying(origin) ? copying : undefined;

  return lackingColumns(target.table, source.table, columns).length === 0 ? copying : undefined;
}

function asOneOff({ source, target, origin }: Copying, context: Context): CopyRole | undefined {
  const { writing } = target.table.history;
  if (writing === 'regular' || writing === 'stopped') return undefined;

  // The first run of a load looks the same as a one-off.
  const mayBeStage = origin.kind !== 'clone' && hintsOf(target, source).length === 0;
  if (mayBeStage && mayRunAgain(origin, context.now)) return undefined;

  const holds: (Hold | false)[] = [
    writing === 'occasional' && EDITED,
    isLesser(source, target) && {
      kind: 'keeper',
      message: `${source.table.fullName} is less fit to stay, so this may be the table to keep.`,
    },
    isScheduled(origin.by) &&
      isDatedBeside(target, source) &&
      hintsOf(target, source).length === 0 && {
        kind: 'archive',
        message: 'A job made it with a date in its name, so it may be a snapshot that is wanted.',
      },
    (source.table.createdAt ?? 0) > (origin.at ?? Number.POSITIVE_INFINITY) &&
      !isMadeAfter(target.table, source.table) && {
        kind: 'rows',
        message: `${source.table.fullName} has since been dropped and made again.`,
      },
  ];

  return {
    keeper: source,
    copiedAt: origin.at,
    renames: origin.renames,
    evidence: [copiedFrom(source.table, origin), ...(writing === 'none' ? [UNWRITTEN] : [])],
    holds: [
      ...holds.filter((hold) => hold !== false),
      ...differences(target, source, context.columns, origin.renames),
      ...familyHold(source, target, context),
    ],
  };
}

/** What is written again and again from one table is a stage of a pipeline, unless it is a clone or says backup. */
function asRefreshed(
  source: IndexedTable,
  target: IndexedTable,
  context: Context,
): CopyRole | undefined {
  const { origin, writing, isWrittenByHand } = target.table.history;
  const { parents } = target.table;

  if (writing !== 'regular' && writing !== 'stopped') return undefined;
  if (parents.size !== 1 || !parents.has(source.table.key)) return undefined;

  const isClone = origin?.kind === 'clone';
  const saysBackup = ['backup', 'copy'].includes(saysCopyOf(target, source)?.kind ?? '');
  if (!isClone && (!saysBackup || origin?.kind === 'transformation')) return undefined;

  return {
    keeper: source,
    copiedAt: null,
    renames: origin?.renames ?? [],
    evidence: [isClone ? copiedFrom(source.table, origin) : refreshedFrom(source.table)],
    holds: [
      ...(writing === 'regular' && !isWrittenByHand ? [REFRESHED] : []),
      // Only a clone is known to replace its rows each time. Anything else may have added to them.
      ...(isWrittenByHand || (writing === 'stopped' && !isClone) ? [EDITED] : []),
      ...differences(target, source, context.columns, origin?.renames ?? []),
      ...familyHold(source, target, context),
    ],
  };
}

function asReplaced({ source, target, origin }: Copying, context: Context): CopyRole {
  const { lastWrite } = source.table.history;
  const isWrittenSince = (lastWrite ?? 0) > (origin.at ?? 0);

  return {
    keeper: target,
    copiedAt: origin.at,
    renames: reversed(origin.renames),
    evidence: [replacedBy(target.table, origin), ...(isWrittenSince ? [] : [UNWRITTEN])],
    holds: [
      ...(isWrittenSince ? [EDITED] : []),
      ...differences(source, target, context.columns, reversed(origin.renames)),
      ...familyHold(source, target, context),
    ],
  };
}

/** An environment is often started from a copy, and a tenant from a template. Both are wanted though they lie idle. */
function familyHold(source: IndexedTable, target: IndexedTable, { families }: Context): Hold[] {
  const [from, to] = [source.table.name, target.table.name];
  const size = families.sizeBetween(source, target);
  if (size === 0 || from.table !== to.table || hintsOf(target, source).length > 0) return [];

  const isEnvironment =
    from.schema === to.schema ||
    source.parsed.schema.environment !== target.parsed.schema.environment;
  const isFromTemplate = size > 2 && source.table.history.writing !== 'regular';
  const message =
    'Its schema has much the same tables as others, as an environment or a tenant does.';

  return isEnvironment || isFromTemplate ? [{ kind: 'family', message }] : [];
}
