import type { Change } from '../../sink.js';
import type { Aspect } from '../entity.js';
import { packed } from './limits.js';
import { type Memo, markOf, type Paths, packPaths, unpackPaths } from './memo.js';
import type { Outgoing } from './outgoing.js';
import {
  additions,
  type Dialect,
  isRemovable,
  membersOf,
  type Operation,
  patchOf,
  unreplaced,
} from './patches.js';
import {
  type Proposal,
  proposal,
  type Subject,
  softDeletion,
  whole,
  wireSize,
} from './proposals.js';

/** How a server takes patches. */
export interface Patching {
  dialect: Dialect;
  mostBytes: number;
}

/** What brings a server from the record that it last accepted to this one. */
export interface Plan {
  proposals: Proposal[];
  memo: Memo;
  owesRemovals: boolean;
}

/** People edit these in DataHub, and an upsert would undo that. */
const SHARED = ['globalTags', 'ownership', 'structuredProperties', 'siblings', 'upstreamLineage'];

/** What takes the place of an aspect that its entity has lost, since none is ever deleted. */
export const BLANKS: Record<string, Aspect> = {
  dataTransformLogic: { transforms: [] },
  domains: { domains: [] },
  viewProperties: { materialized: false, viewLogic: '', viewLanguage: 'SQL' },
};

export function planChange(
  { body, earlier, isFull }: Change<Outgoing, Memo>,
  mayRemove: boolean,
  patching: Patching,
): Plan {
  const before = { marks: earlier?.marks ?? {}, paths: unpackPaths(earlier?.added) };

  const proposals: Proposal[] = [];
  const marks: Memo['marks'] = {};
  const paths: Paths = {};
  let owesRemovals = false;

  for (const name of new Set([body.aspects, before.marks, before.paths].flatMap(Object.keys))) {
    const aspect = body.aspects[name] ?? (mayRemove ? BLANKS[name] : undefined);

    if (aspect) marks[name] = markOf(aspect);
    const isDue = isFull || marks[name] !== before.marks[name];

    if (SHARED.includes(name) || body.incremental.includes(name)) {
      const members = membersOf(name, aspect ?? {});
      const lost = (before.paths[name] ?? []).filter((path) => !members.has(path));
      const owed = mayRemove ? [] : unreplaced(lost, members);
      const kept = new Set(owed);
      const removed = lost.filter((path) => !kept.has(path));

      const operations = [...removals(removed), ...(isDue ? additions(members) : [])];

      proposals.push(...patches(body, name, operations, patching));
      paths[name] = [...members.keys(), ...owed].filter(isRemovable);
      owesRemovals ||= owed.length > 0;
    } else if (aspect) {
      if (isDue) proposals.push(whole(body, name, aspect));
    } else if (name in BLANKS) {
      marks[name] = before.marks[name] ?? '';
      owesRemovals = true;
    }
  }

  const events = (body.events ?? []).map(({ aspectName, aspect }) =>
    whole(body, aspectName, aspect),
  );
  const { urn, type, isOwned } = body;

  return {
    proposals: [...proposals, ...events],
    memo: { urn, type, isOwned, marks, added: packPaths(paths) },
    owesRemovals,
  };
}

/** An entity of lakemap's own is hidden as it stands. Any other only loses what was added to it. */
export function planRetraction(memo: Memo, patching: Patching): Proposal[] {
  if (memo.isOwned) return [softDeletion(memo)];

  return Object.entries(unpackPaths(memo.added)).flatMap(([name, paths]) =>
    patches(memo, name, removals(paths), patching),
  );
}

export function removals(paths: string[]): Operation[] {
  return paths.map((path) => ({ op: 'remove', path }));
}

/** A patch can be several times the size of its aspect, but unlike that it can be sent in parts. */
export function patches(
  subject: Subject,
  name: string,
  operations: Operation[],
  { dialect, mostBytes }: Patching,
): Proposal[] {
  return packed<Operation>(operations, { most: mostBytes, sizeOf: wireSize }).map((part) =>
    proposal(subject, 'PATCH', name, patchOf(name, part, dialect)),
  );
}
