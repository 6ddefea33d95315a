import { intersection } from 'es-toolkit/array';
import { listNotes } from '../../engine/notes.js';
import { listScopes } from '../../engine/scopes.js';
import { listSources } from '../../engine/source-records.js';
import { getOrCreate } from '../../model/collections.js';
import { GRANT_KINDS } from '../../model/inventory.js';
import { keyOf, type ObjectName } from '../../model/names.js';
import {
  EVERYONE,
  GRANTS_DENIED,
  type GrantVisibility,
  principalKey,
} from '../../model/principals.js';
import { type Probe, UNKNOWN_PRINCIPAL } from '../../model/probe.js';
import type { Source } from '../../sources/source.js';
import type { View } from '../../store/schema.js';
import { listRecords, readOwnRecords, type StoredRecord } from '../inventory/store/records.js';
import type { PrincipalDirectory } from './directory.js';
import { readDirectory } from './stored-directory.js';

// Databricks shows a user who is not an admin only their own grants, and raises no error. These
// checks use the grants themselves to tell whether they are more than one user's.

type Granted = StoredRecord<(typeof GRANT_KINDS)[number]>;

/** Each level that has owners, with the name of an object's ancestor at that level, if any. */
const OWNED_LEVELS = [
  ['catalogs', ({ catalog }: ObjectName) => ({ catalog })],
  ['schemas', ({ catalog, schema }: ObjectName) => (schema ? { catalog, schema } : undefined)],
  ['tables', (name: ObjectName) => (name.table ? name : undefined)],
] as const;

/** Whether a source shows everyone's grants. Call it once its grants and groups are reconciled. */
export async function grantVisibility(
  view: View,
  source: Source,
  { principal }: Probe,
): Promise<GrantVisibility | undefined> {
  const { grants } = source;
  if (grants === undefined) return undefined;
  if (grants.seesAll !== undefined) return grants.seesAll ? 'whole' : 'declared_partial';

  const notes = await listNotes(view);
  if (notes.some((note) => note.source === source.id && note.code === GRANTS_DENIED))
    return 'unproven';

  const directory = await readDirectory(view, await sourcesOfGroups(view, source));

  if (grants.isReadByAnother) {
    return (await exceedsOneReader(view, source.id, directory)) ? 'whole' : 'one_reader';
  }
  if (principal === null || principal === UNKNOWN_PRINCIPAL) return 'unproven';

  const verdicts = new Map<string, boolean>();
  const isStranger = (name: string): boolean =>
    getOrCreate(verdicts, name, () => !canBeReader(name, principal, directory));

  return (await showsStrangers(view, source.id, isStranger)) ? 'whole' : 'unproven';
}

/** The sources whose groups apply here. Another workspace's groups may be another account's. */
async function sourcesOfGroups(view: View, source: Source): Promise<string[]> {
  if (source.origin === undefined) return [source.id];

  const { hostname } = new URL(source.origin);
  const companions = (await listSources(view)).filter(({ groupsOf }) => groupsOf === hostname);

  return [source.id, ...companions.map(({ id }) => id)];
}

/** For grants copied by an unknown user: whether no one user could hold them all. */
async function exceedsOneReader(
  view: View,
  source: string,
  directory: PrincipalDirectory,
): Promise<boolean> {
  const grantees = new Set<string>();
  let inEveryGrantee: string[] | undefined;

  for await (const page of grantsOf(view, source)) {
    for (const { principal } of page.flatMap(({ content }) => content)) {
      const key = principalKey(principal);
      if (key === EVERYONE || grantees.has(key)) continue;

      const individuals = directory
        .leavesOf(key)
        .filter((leaf) => directory.typeOf(leaf) !== 'group');

      grantees.add(key);
      inEveryGrantee = intersection(inEveryGrantee ?? individuals, individuals);
    }

    if (grantees.size >= 2 && inEveryGrantee?.length === 0) return true;
  }

  return false;
}

/** Whether a principal is the reader, or a group that may contain the reader. */
function canBeReader(principal: string, reader: string, directory: PrincipalDirectory): boolean {
  return directory.leavesOf(principalKey(principal)).some(
    (leaf) =>
      leaf === principalKey(reader) ||
      directory.typeOf(leaf) === 'group' ||
      // A member known only by a display name could be anyone.
      directory.individual(leaf)?.isIdentified === false,
  );
}

/** An owner sees the grants on its own objects, so only other people's objects prove anything. */
async function showsStrangers(
  view: View,
  source: string,
  isStranger: (principal: string) => boolean,
): Promise<boolean> {
  for await (const page of grantsOf(view, source)) {
    let objects = page
      .filter(({ content }) => content.some(({ principal }) => isStranger(principal)))
      .map(({ name }) => name);

    for (const [kind, nameAt] of OWNED_LEVELS) {
      const keys = objects.flatMap((name) => nameAt(name) ?? []).map(keyOf);
      const described = await readOwnRecords(view, source, kind, keys);

      objects = objects.filter((name) => {
        const owned = nameAt(name);
        if (owned === undefined) return true;

        const owner = described.get(keyOf(owned))?.owner;

        return typeof owner === 'string' && isStranger(owner);
      });
    }

    if (objects.length > 0) return true;
  }

  return false;
}

/** Grants kept from an earlier run may have been read by someone else, so they are left out. */
async function* grantsOf(view: View, source: string): AsyncGenerator<Granted[]> {
  const unread = (await listScopes(view, source)).filter(({ state }) => state === 'unread');

  for (const kind of GRANT_KINDS) {
    const kept = new Set(
      unread
        .filter(({ feature }) => feature === kind || feature === 'tables')
        .map(({ catalog }) => catalog),
    );
    if (kept.has(null)) continue;

    for await (const { items } of listRecords(view, { kind, source })) {
      yield items.filter(({ name }) => !kept.has(name.catalog));
    }
  }
}
