import { appendTo } from '../../model/collections.js';
import type { Grant } from '../../model/inventory.js';
import { fullName, type ObjectName } from '../../model/names.js';
import { principalKey } from '../../model/principals.js';
import { compareText } from '../../text/phrases.js';
import type { Chains, PrincipalDirectory } from './directory.js';
import { type AccessEntry, type AccessOrigin, type Level, OWNER, toEntry } from './effective.js';

interface Holding extends Omit<AccessOrigin, 'through'> {
  principal: string;
}

interface Row {
  key: string;
  chains: Chains;
  entry: AccessEntry;
}

/** Access as it stands at a catalog, a schema or a table. It shares what is unchanged with its parent. */
export interface Layer {
  parent: Layer | undefined;
  /** What was granted at this level, by the key of its holder. */
  holdings: Map<string, Holding[]>;
  rows: Row[];
  entries: AccessEntry[];
}

export interface Securable {
  name: ObjectName;
  owner: string | null;
  grants: Grant[];
}

export const NO_ACCESS: Layer = { parent: undefined, holdings: new Map(), rows: [], entries: [] };

/** Adds an object's owner and grants to what it inherits. */
export function extendLayer(
  parent: Layer,
  securable: Securable,
  directory: PrincipalDirectory,
): Layer {
  const holdings = newHoldings(parent, securable);
  if (holdings.size === 0) return parent;

  const layer: Layer = { parent, holdings, rows: [], entries: [] };
  const newcomers = new Map(holdings);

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

/** Several sources can report one grant, and a child can repeat its parent's. */
function newHoldings(parent: Layer, { name, owner, grants }: Securable): Layer['holdings'] {
  const holdings: Layer['holdings'] = new Map();
  const ownership: Grant[] = owner === null ? [] : [{ principal: owner, privilege: OWNER }];
  const earlier = [holdings, ...withAncestors(parent).map((layer) => layer.holdings)];

  for (const { principal, privilege, inheritedFrom } of [...ownership, ...grants]) {
    const key = principalKey(principal);
    const { level, on } = placeOf(name, inheritedFrom);

    const isRepeat = earlier.some((each) =>
      each.get(key)?.some((held) => held.privilege === privilege && held.level === level),
    );
    if (!isRepeat) appendTo(holdings, key, { principal, privilege, level, on });
  }

  return holdings;
}

function placeOf(name: ObjectName, inheritedFrom?: string): { level: Level; on: string } {
  const { catalog, schema, table } = name;

  if (inheritedFrom === 'catalog' || schema === undefined)
    return { level: 'catalog', on: fullName({ catalog }) };
  if (inheritedFrom === 'schema' || table === undefined)
    return { level: 'schema', on: fullName({ catalog, schema }) };

  return { level: 'table', on: fullName(name) };
}

function originsIn({ holdings }: Layer, chains: Chains): AccessOrigin[] {
  const origins: AccessOrigin[] = [];

  for (const [key, through] of chains) {
    for (const { privilege, level, on } of holdings.get(key) ?? []) {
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
