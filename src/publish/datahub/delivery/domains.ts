import { isKind } from '../../../model/errors.js';
import { BatchRefused } from '../../sink.js';
import type { Gms } from './gms.js';
import { type Memo, markOf } from './memo.js';
import type { Proposal } from './proposals.js';

// No patch is known for an entity's domain, and people choose that in DataHub too. So lakemap sets
// it where there is none, and replaces only what it set itself.

/** The config has put an entity in another domain than lakemap last did, or in none. */
export interface Move {
  write: Proposal;
  /** The mark of the domain that it is to leave. */
  from: string;
}

export function setMovesAside(
  proposals: Proposal[],
  earlier: Memo | undefined,
): { writes: Proposal[]; moves: Move[] } {
  const writes = proposals.filter(({ aspectName }) => aspectName !== 'domains');
  const write = proposals.find(({ aspectName }) => aspectName === 'domains');
  const from = earlier?.marks.domains;

  if (write === undefined) return { writes, moves: [] };

  return from === undefined || from === markOf(write.value)
    ? { writes: [...writes, { ...write, changeType: 'CREATE' }], moves: [] }
    : { writes, moves: [{ write, from }] };
}

/** The writes of those moves that undo nobody's choice. Each costs a read. */
export async function harmlessMoves(moves: Move[], gms: Gms): Promise<Proposal[]> {
  const writes: Proposal[] = [];

  for (const { write, from } of moves) {
    const held = await gms.read(write.entityUrn, 'domains').catch((error) => {
      throw isKind(error, 'denied') ? new BatchRefused(error.message) : error;
    });

    if (held === undefined || markOf({ domains: held.domains }) === from) writes.push(write);
  }

  return writes;
}
