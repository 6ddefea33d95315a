import { StopAtShards } from '../model/errors.js';
import { commitOnce, isPassDone } from './checkpoint-loop.js';
import type { Step } from './step.js';

// A step is one function, which its checkpoints let anyone run again from the top. Where its work is
// in several shards, its activity stops and names them. The workflow starts an activity for each
// shard, on any worker, and then starts the step once more, which now goes on past them.

/** Runs a step as far as one activity takes it. Returns the shards that must be done before it goes on. */
export async function runUpToShards(work: () => Promise<void>): Promise<string[]> {
  try {
    await work();

    return [];
  } catch (error) {
    if (error instanceof StopAtShards) return error.pending;

    throw error;
  }
}

/**
 * Returns once the work of every shard is done. Every attempt must give the same shards, and no two
 * shards may write the same row.
 */
export async function inShards<Shard extends { name: string }>(
  step: Step,
  source: string,
  shards: Shard[],
  work: (shard: Shard) => Promise<void>,
): Promise<void> {
  if (shards.length < 2) return shards[0] && work(shards[0]);

  const own = shards.find(({ name }) => name === step.shard);

  if (own) {
    await work(own);
    await commitOnce(step, { name: own.name, source }, async () => {});

    throw new StopAtShards([]);
  }

  const pending: string[] = [];

  for (const { name } of shards)
    if (!(await isPassDone(step, { name, source }))) pending.push(name);
  if (pending.length > 0) throw new StopAtShards(pending);
}

/** Pieces are named `whole/1`, `whole/2` and so on. An only piece has the name of the whole. */
export function asPieces<Piece extends object>(
  whole: string,
  pieces: Piece[],
): (Piece & { name: string })[] {
  return pieces.map((piece, index) => ({
    ...piece,
    name: pieces.length === 1 ? whole : `${whole}/${index + 1}`,
  }));
}
