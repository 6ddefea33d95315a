import { appendTo, getOrCreate, groupBy, largest } from '../../model/collections.js';
import { consumerKey, isNamed, type Use } from '../../model/consumers.js';
import type { View } from '../../store/schema.js';
import { aliasKeysOf } from '../lineage/store/aliases.js';
import { viewsOver } from '../lineage/store/edges.js';
import { PartialNames, partialKeysOf } from './partial-names.js';
import { readActivities } from './store.js';
import { withWorkspaces } from './uses.js';

export interface PlacedUse extends Use {
  /** The key of the table, alias or view that was named. */
  node: string;
  /** False if its statements gave a partial name, which may have meant something else. */
  isSure: boolean;
}

/** All that was seen of a table's use: in lineage, in the query history and in the audit log. */
export interface TableUse {
  /** Under any of its names, and through the views over it. */
  reads: PlacedUse[];
  /** Under any of its names. */
  writes: PlacedUse[];
  lastRead: number | null;
  lastWrite: number | null;
  /** How many jobs, dashboards and so on read it. People are not counted. */
  consumers: number;
}

/** The one place that says who uses a table, so that every report gives the same answer. */
export class UseReader {
  readonly #view: View;
  readonly #partialNames: PartialNames;

  constructor(view: View) {
    this.#view = view;
    this.#partialNames = new PartialNames(view);
  }

  /** Reads the use of many tables at once. Call the result with the key of one of them. */
  async read(keys: string[]): Promise<(key: string) => TableUse> {
    const { namesOf, viewsOf } = await this.#aliasesAndViews(keys);
    const own = await this.readOwn([...namesOf.keys()]);
    const known = new Map<string[], TableUse>();

    const useOf = (names: string[]): TableUse => {
      const reached = new Set([names]);

      for (const each of reached) {
        for (const view of each.flatMap((key) => viewsOf.get(key) ?? []))
          reached.add(namesOf.get(view) ?? []);
      }

      const usesAt = (nodes: string[]): PlacedUse[] => nodes.flatMap((key) => own.get(key) ?? []);

      return summarise(
        withWorkspaces(usesAt([...reached].flat()).filter(({ role }) => role !== 'write')),
        withWorkspaces(usesAt(names).filter(({ role }) => role === 'write')),
      );
    };

    return (key) => getOrCreate(known, namesOf.get(key) ?? [], useOf);
  }

  /** Only the uses that name these very nodes. */
  async readOwn(keys: string[]): Promise<Map<string, PlacedUse[]>> {
    const wanted = new Set(keys);
    const partial = new Set(keys.flatMap(partialKeysOf));
    const placed: PlacedUse[][] = [];

    for (const { node, source, uses } of await readActivities(this.#view, [
      ...wanted,
      ...partial,
    ])) {
      const { keys: meanings, isSure } = partial.has(node)
        ? await this.#partialNames.meaningsOf(source, node)
        : { keys: [node], isSure: true };

      for (const key of meanings.filter((each) => wanted.has(each)))
        placed.push(uses.map((use) => ({ ...use, node: key, isSure })));
    }

    return groupBy(placed.flat(), ({ node }) => node);
  }

  /** Every alias of these tables and every view over them, at any depth. Aliases share one array. */
  async #aliasesAndViews(
    keys: string[],
  ): Promise<Record<'namesOf' | 'viewsOf', Map<string, string[]>>> {
    const namesOf = new Map<string, string[]>();
    const viewsOf = new Map<string, string[]>();

    for (let frontier = keys; frontier.length > 0; ) {
      const aliases = await aliasKeysOf(this.#view, frontier);
      const sets = new Set([...new Set(frontier)].map((key) => aliases.get(key) ?? [key]));

      for (const names of sets) for (const key of names) namesOf.set(key, names);

      const links = await viewsOver(this.#view, [...sets].flat());

      for (const { from, to } of links) appendTo(viewsOf, from, to);
      frontier = links.map(({ to }) => to).filter((key) => !namesOf.has(key));
    }

    return { namesOf, viewsOf };
  }
}

export function summarise(reads: PlacedUse[], writes: PlacedUse[]): TableUse {
  const lastOf = (uses: PlacedUse[]): number | null =>
    largest(uses.filter(({ isSure }) => isSure).map(({ lastSeen }) => lastSeen));

  const consumers = reads.filter((use) => use.isSure && isNamed(use) && use.kind !== 'user');

  return {
    reads,
    writes,
    lastRead: lastOf(reads),
    lastWrite: lastOf(writes),
    consumers: new Set(consumers.map(consumerKey)).size,
  };
}
