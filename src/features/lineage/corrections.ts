import type { Observation } from '../../model/lineage.js';
import { DAY_MS } from '../../model/time.js';
import { columnTimes, useKey } from '../consumers/uses.js';
import { type FactFilter, identityOfPair, usesIn, withoutFacts } from './observations.js';

/** Removes the facts that were last seen on the days being read again. Undefined if none is left. */
export function withdraw(observation: Observation, reread: FactFilter): Observation | undefined {
  const rest = withoutFacts(observation, reread);

  return factsOf(rest).size > 0 ? rest : undefined;
}

/** Whether some fact is no longer seen on the day on which it was last seen before. */
export function hasLostFacts(earlier: Observation, current: Observation | undefined): boolean {
  const times = current && factsOf(current);

  return [...factsOf(earlier)].some(([fact, time]) => {
    const currentTime = times?.get(fact);

    return (
      currentTime === undefined || Math.floor(currentTime / DAY_MS) < Math.floor(time / DAY_MS)
    );
  });
}

/** Keeps the earlier text of a statement that has since been redacted, as that is no correction. */
export function withHiddenStatement(earlier: Observation, current: Observation): Observation {
  if (earlier.kind !== 'edge' || current.kind !== 'edge') return current;

  return earlier.statement && current.redacted && current.lastSeen !== null
    ? { ...current, statement: earlier.statement }
    : current;
}

/** A withdrawn use takes its columns with it. If they cannot be read again, they come back with the use. */
export function withUnreadColumns(
  earlier: Observation,
  current: Observation,
  reread: FactFilter,
): Observation {
  if (current.kind !== 'activity') return current;

  const before = new Map(usesIn(earlier).map((use) => [useKey(use), use.columns]));

  const uses = current.uses.map((use) => {
    const unread = before.get(useKey(use))?.filter(({ lastSeen }) => !reread.usedColumns(lastSeen));

    return use.columns.length === 0 && unread ? { ...use, columns: unread } : use;
  });

  return { ...current, uses };
}

/** When each fact was last seen, by a name that is unique within the observation. */
function factsOf(observation: Observation): Map<string, number> {
  const facts = new Map<string, number>();

  const add = (fact: string, time: number | null): void => {
    if (time !== null) facts.set(fact, time);
  };

  for (const use of usesIn(observation)) {
    add(`use ${useKey(use)}`, use.lastSeen);
    for (const [name, time] of columnTimes([use])) add(`column ${useKey(use)} ${name}`, time);
  }

  if (observation.kind === 'edge') {
    add('edge', observation.lastSeen);
    add('statement', observation.statement?.lastSeen ?? null);
    for (const { name, lastSeen } of observation.entityTypes) add(`type ${name}`, lastSeen);
    for (const pair of observation.columns) add(`pair ${identityOfPair(pair)}`, pair.lastSeen);
  }

  return facts;
}
