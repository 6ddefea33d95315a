import { getOrCreate } from '../../model/collections.js';
import type { Tag } from '../../model/inventory.js';
import type { AssessedHolder } from './assess-holders.js';
import type { ExtraReaders, Spread, SpreadColumn, SpreadStep } from './spread.js';
import { type HoldingColumn, lostProtections, type WalkContext } from './walk-values.js';

/** Replaces what many columns share, such as the start of a path, by its position in a list. */
export function packSpread(
  assessed: AssessedHolder[],
  isTagged: WalkContext['isTagged'],
): Pick<Spread, 'tags' | 'steps' | 'extraReaders' | 'findings'> {
  const holders = new Map<HoldingColumn, number>();
  const readers = new Map<ExtraReaders, number>();
  const tags = new Map<Tag[], number>();

  const spellings = new Map(assessed.map(({ holder, column }) => [holder, column]));
  const sources = new Map<number, number>();

  // A Map iterates over entries added meanwhile, so this takes in each path to its start.
  for (const { holder } of assessed) positionIn(holders, holder);

  const steps: SpreadStep[] = [];

  for (const [holder, position] of holders) {
    const { at, column, source, via, previous } = holder;

    if (previous === undefined) sources.set(source.id, position);
    steps.push(
      previous
        ? [at.name, spellings.get(holder) ?? column, via, positionIn(holders, previous)]
        : [at.name, source.column],
    );
  }

  const findings = assessed.map(
    ({ holder, owner, extraReaders, isAccessComplete }): SpreadColumn => {
      const { node, column, source, treatment, certainty } = holder;

      return {
        step: positionIn(holders, holder),
        source: sources.get(source.id) as number,
        extraReaders: positionIn(readers, extraReaders),
        tags: positionIn(tags, source.tags),
        owner,
        treatment: treatment === 'hashed' || treatment === 'encrypted' ? treatment : undefined,
        certainty,
        lacks: lostProtections(holder),
        isTagged: isTagged(node, column),
        isAccessComplete,
      };
    },
  );

  return { tags: [...tags.keys()], steps, extraReaders: [...readers.keys()], findings };
}

function positionIn<Item>(positions: Map<Item, number>, item: Item): number {
  return getOrCreate(positions, item, () => positions.size);
}
