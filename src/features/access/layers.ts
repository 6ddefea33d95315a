import { appendTo } from '../../model/collections.js';
import type { Grant } from '../../model/inventory.js';
import { fullName, type ObjectName } from '../../model/names.js';
import { principalKey } from '../../model/principals.js';
import { compareText } from '../../text/phrases.js';
import type { Chains, PrincipalDirectory } from './directory.js';
import { type AccessEntry, type AccessOrigin, type Level, OWNER, toEntry } from './effective.js';

interface HeldPrivilege extends Omit<AccessOrigin, 'through'> {
  principal: string;
}

interface Row {
  key: string;
  chains: Chains;
  entry: AccessEntry;
}

/** Effective access at a catalog, a schema or a table. Unchanged rows are shared with the parent. */
export interface Layer {
  parent: Layer | undefined;
  /** What was granted at this level, by the grantee's key. */
  granted: Map<string, HeldPrivilege[]>;
  rows: Row[];
  entries: AccessEntry[];
}

export interface Securable {
  name: ObjectName;
  owner: string | null;
  grants: Grant[];
}

export const NO_ACCESS: Layer = { parent: undefined, granted: new Map(), rows: [], entries: [] };

/** Adds an object's owner and grants to the access that it inherits. */
export function extendLayer(
  parent: Layer,
  securable: Securable,
  directory: PrincipalDirectory,
): Layer {
  const granted = newPrivileges(parent, securable);
  if (granted.size === 0) return parent;

  const layer: Layer = { parent, granted, rows: [], entries: [] };
  const newcomers = new Map(granted);

  for (const row of parent.rows) {
    const added = originsIn(layer, row.chains);
    const { principal, type, via } = row.entry;

    newcomers.delete(row.key);
    layer.rows.push(
      added.length === 0 ? row : { ...row, entry: toEntry(principal, type, [...added, ...via]) },
    );
  }

  for (const [key, [first]] of newcomers) {
    const chains = directory.chainsOf(key);
    const via = withAncestors(layer).flatMap((each) => originsIn(each, chains));

    layer.rows.push({
      key,
      chains,
      entry: toEntry(first?.principal ?? key, directory.typeOf(key), via),
    });
  }

  if (newcomers.size > 0) layer.rows.sort(groupsFirst);
  layer.entries = layer.rows.map(({ entry }) => entry);

  return layer;
}

/** The grants and ownerships that reach a principal on an object. It is quicker than a whole layer. */
export function originsOn(parent: Layer, securable: Securable, chains: Chains): AccessOrigin[] {
  const own = { ...NO_ACCESS, granted: newPrivileges(parent, securable) };

  return [own, ...withAncestors(parent)].flatMap((layer) => originsIn(layer, chains));
}

/** Drops repeats: several sources can report one grant, and a child can repeat its parent's. */
function newPrivileges(parent: Layer, { name, owner, grants }: Securable): Layer['granted'] {
  const granted: Layer['granted'] = new Map();
  const ownership: Grant[] = owner === null ? [] : [{ principal: owner, privilege: OWNER }];
  const earlier = [granted, ...withAncestors(parent).map((layer) => layer.granted)];

  for (const { principal, privilege, inheritedFrom } of [...ownership, ...grants]) {
    const key = principalKey(principal);
    const { level, on } = placeOf(name, inheritedFrom);

    const isRepeat = earlier.some((each) =>
      each.get(key)?.some((held) => held.privilege === privilege && held.level === level),
    );
    if (!isRepeat) appendTo(granted, key, { principal, privilege, level, on });
  }

  return granted;
}

function placeOf(name: ObjectName, inheritedFrom?: string): { level: Level; on: string } {
  const { catalog, schema, table } = name;

  if (inheritedFrom === 'catalog' || schema === undefined)
    return { level: 'catalog', on: fullName({ catalog }) };
  if (inheritedFrom === 'schema' || table === undefined)
    return { level: 'schema', on: fullName({ catalog, schema }) };

  return { level: 'table', on: fullName(name) };
}

function originsIn({ granted }: Layer, chains: Chains): AccessOrigin[] {
  const origins: AccessOrigin[] = [];

  for (const [key, through] of chains) {
    for (const { privilege, level, on } of granted.get(key) ?? []) {
      origins.push({ privilege, level, on, through });
    }
  }

  return origins;
}

function withAncestors(layer: Layer): Layer[] {
  return layer.parent ? [layer, ...withAncestors(layer.parent)] : [layer];
}

function groupsFirst(a: Row, b: Row): number {
  const rank = ({ entry }: Row): number => (entry.type === 'group' ? 0 : 1);

  return rank(a) - rank(b) || compareText(a.key, b.key);
}
