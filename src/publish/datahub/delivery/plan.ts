import type { ChangedRecord } from '../../sink.js';
import type { Aspect } from '../entity.js';
import { chunkWithin } from './limits.js';
import { aspectHash, type Memo, type Paths, packPaths, unpackPaths } from './memo.js';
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
  eventWrites,
  type Proposal,
  proposal,
  type Subject,
  softDeletion,
  wholeAspect,
  wireSize,
} from './proposals.js';

/** What kind and size of patch the server accepts. */
export interface PatchOptions {
  dialect: Dialect;
  mostBytes: number;
}

/** The proposals that update the server from the last accepted version of a record to this one. */
export interface Plan {
  proposals: Proposal[];
  memo: Memo;
  owesRemovals: boolean;
}

/** People edit these aspects in DataHub too, so they are patched: an upsert would undo the edits. */
const SHARED_ASPECTS = [
  'globalTags',
  'glossaryTerms',
  'ownership',
  'structuredProperties',
  'siblings',
  'upstreamLineage',
];

/** Aspects are never deleted, so one that an entity has lost is overwritten with an empty value. */
export const EMPTY_ASPECTS: Record<string, Aspect> = {
  dataTransformLogic: { transforms: [] },
  domains: { domains: [] },
  viewProperties: { materialized: false, viewLogic: '', viewLanguage: 'SQL' },
};

export function planChange(
  { body, earlier, isFull }: ChangedRecord<Outgoing, Memo>,
  mayRemove: boolean,
  patchOptions: PatchOptions,
): Plan {
  const before = { marks: earlier?.marks ?? {}, paths: unpackPaths(earlier?.added) };

  const proposals: Proposal[] = [];
  const marks: Memo['marks'] = {};
  const paths: Paths = {};
  let owesRemovals = false;

  for (const name of new Set([body.aspects, before.marks, before.paths].flatMap(Object.keys))) {
    const aspect = body.aspects[name] ?? (mayRemove ? EMPTY_ASPECTS[name] : undefined);

    if (aspect) marks[name] = aspectHash(aspect);
    const isDue = isFull || marks[name] !== before.marks[name];

    if (SHARED_ASPECTS.includes(name) || body.incremental.includes(name)) {
      const members = membersOf(name, aspect ?? {});
      const lost = (before.paths[name] ?? []).filter((path) => !members.has(path));
      const deferred = mayRemove ? [] : unreplaced(lost, members);
      const kept = new Set(deferred);
      const removed = lost.filter((path) => !kept.has(path));

      const operations = [...removals(removed), ...(isDue ? additions(members) : [])];

      proposals.push(...patches(body, name, operations, patchOptions));
      paths[name] = [...members.keys(), ...deferred].filter(isRemovable);
      owesRemovals ||= deferred.length > 0;
    } else if (aspect) {
      if (isDue) proposals.push(wholeAspect(body, name, aspect));
    } else if (name in EMPTY_ASPECTS) {
      marks[name] = before.marks[name] ?? '';
      owesRemovals = true;
    }
  }

  const { urn, type, isOwned } = body;

  return {
    proposals: [...proposals, ...eventWrites(body)],
    memo: { urn, type, isOwned, marks, added: packPaths(paths) },
    owesRemovals,
  };
}

/** Soft-deletes an entity that lakemap owns. From any other, removes only what lakemap added. */
export function planRetraction(memo: Memo, patchOptions: PatchOptions): Proposal[] {
  if (memo.isOwned) return [softDeletion(memo)];

  return Object.entries(unpackPaths(memo.added)).flatMap(([name, paths]) =>
    patches(memo, name, removals(paths), patchOptions),
  );
}

export function removals(paths: string[]): Operation[] {
  return paths.map((path) => ({ op: 'remove', path }));
}

/** A patch can be several times the size of its aspect, so a large one is sent in parts. */
export function patches(
  subject: Subject,
  name: string,
  operations: Operation[],
  { dialect, mostBytes }: PatchOptions,
): Proposal[] {
  return chunkWithin<Operation>(operations, { most: mostBytes, sizeOf: wireSize }).map((part) =>
    proposal(subject, 'PATCH', name, patchOf(name, part, dialect)),
  );
}
