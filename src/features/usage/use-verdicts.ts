import { readMapTime } from '../../engine/increments.js';
import { listSourceWideScopes } from '../../engine/scopes.js';
import { largest } from '../../model/collections.js';
import { isHiveCatalog } from '../../model/names.js';
import { dateInWords } from '../../model/time.js';
import { batchesOf } from '../../store/batches.js';
import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { counted } from '../../text/phrases.js';
import { type TableUse, UseReader } from '../consumers/use-reader.js';
import { type ReportedTable, readTables } from '../inventory/store/tables.js';
import { readAllIdentities } from '../lineage/store/aliases.js';
import { listOpaqueViews } from '../lineage/store/opaque-views.js';
import { OneOffCopies } from '../origins/one-off-copies.js';
import { readDaysSeen, type UsageVisibility, usageVisibility } from './usage-visibility.js';

/** A shorter silence would miss a monthly report. */
export const FEWEST_DAYS_SEEN = 30;

export interface UseVerdict {
  key: string;
  table: ReportedTable;
  /** Without the reads that only made a copy of it. */
  use: TableUse;
  lastReadOrCopied: number | null;
  verdict: 'in use' | 'no use seen' | 'unknown';
  why: string;
  hasLineage: boolean;
  /** For how long both the query history and lineage would have shown a read. */
  daysSeen: number;
}

/** Says whether tables are in use. `unused` and the clean-up plan share it, and so agree on that. */
export class UseVerdicts {
  readonly sources: UsageVisibility[];
  readonly copies: OneOffCopies;
  readonly #uses: UseReader;
  readonly #observed: Set<string>;
  #withLineage = new Set<string>();
  #daysSeen = new Map<string, number>();
  /** The tables whose data could be read unseen, under one of its names. */
  #withUnobservedAlias = new Set<string>();

  private constructor(view: View, sources: UsageVisibility[], copies: OneOffCopies) {
    this.sources = sources;
    this.copies = copies;
    this.#uses = new UseReader(view);
    this.#observed = new Set(sources.flatMap(({ source, window }) => (window ? source : [])));
  }

  static async open(view: View): Promise<UseVerdicts> {
    const copies = await OneOffCopies.load(view, await readMapTime(view));
    const verdicts = new UseVerdicts(view, await usageVisibility(view), copies);

    await verdicts.#load(view);

    return verdicts;
  }

  async on(tables: ReadonlyMap<string, ReportedTable>): Promise<UseVerdict[]> {
    const useOf = await this.#uses.read([...tables.keys()]);
    const withoutCopying = await this.copies.filterFor([...tables.keys()].map(useOf));

    return [...tables].map(([key, table]) => {
      const use = withoutCopying(useOf(key));
      const facts = { key, table, use, lastReadOrCopied: useOf(key).lastRead };

      const daysSeen = largest(table.sources.map((source) => this.#daysSeen.get(source) ?? 0)) ?? 0;

      return { ...facts, daysSeen, hasLineage: this.#hasLineage(table), ...this.#verdictOn(facts) };
    });
  }

  /** Whether a read under any of its names would have been seen. */
  wouldShowRead(key: string, table: ReportedTable): boolean {
    return this.#isObserved(table) && !this.#withUnobservedAlias.has(key);
  }

  #verdictOn({
    key,
    table,
    use,
    lastReadOrCopied,
  }: Pick<UseVerdict, 'key' | 'table' | 'use' | 'lastReadOrCopied'>): Pick<
    UseVerdict,
    'verdict' | 'why'
  > {
    if (use.lastRead !== null)
      return { verdict: 'in use', why: `It was read on ${dateInWords(use.lastRead)}.` };

    const mayBeRead = largest(use.reads.map(({ lastSeen }) => lastSeen));

    if (mayBeRead !== null) {
      const why = `A statement that gave only part of a name may have read it on ${dateInWords(mayBeRead)}.`;

      return { verdict: 'unknown', why };
    }
    if (!this.wouldShowRead(key, table))
      return { verdict: 'unknown', why: 'Its usage is not known.' };

    if (lastReadOrCopied !== null)
      return {
        verdict: 'no use seen',
        why: `It was read only to be copied, on ${dateInWords(lastReadOrCopied)}.`,
      };

    const why = this.#hasLineage(table)
      ? 'Neither the query history nor lineage shows a read.'
      : 'No statement was seen to read it, but lineage was not read.';

    return { verdict: 'no use seen', why };
  }

  #hasLineage({ sources }: ReportedTable): boolean {
    return sources.some((source) => this.#withLineage.has(source));
  }

  /** Whether a read of the table would have been seen. */
  #isObserved(table: ReportedTable | undefined): boolean {
    // A classic cluster that reads a Hive table leaves neither history nor lineage.
    if (table === undefined || isHiveCatalog(table.name.catalog)) return false;

    return table.sources.some((source) => this.#observed.has(source));
  }

  async #load(view: View): Promise<void> {
    const lineage = (await listSourceWideScopes(view)).filter(
      ({ feature, state }) => feature === 'table_lineage' && state === 'read',
    );
    this.#withLineage = new Set(lineage.map(({ source }) => source));
    this.#daysSeen = await readDaysSeen(view, this.#observed);

    const identities = await readAllIdentities(view);
    const unobserved = new Set<string | undefined>();

    for (const keys of batchesOf(identities.keys())) {
      const tables = await readTables(view, keys);

      for (const key of keys)
        if (!this.#isObserved(tables.get(key))) unobserved.add(identities.get(key));
      await takeTurn();
    }

    const aliases = [...identities.keys()];
    this.#withUnobservedAlias = new Set(
      aliases.filter((key) => unobserved.has(identities.get(key))),
    );

    const [opaque, ...others] = await this.#opaqueViewsInUse(view);
    const spot = `Not all the tables are known behind ${counted(others.length + 1, 'view')} in use, such as ${opaque}.`;

    for (const { window, blind_spots } of this.sources)
      if (window && opaque) blind_spots.push(spot);
  }

  async #opaqueViewsInUse(view: View): Promise<string[]> {
    const inUse: string[] = [];

    for (const views of batchesOf(await listOpaqueViews(view))) {
      const useOf = await this.#uses.read(views.map(({ key }) => key));

      inUse.push(...views.flatMap(({ key, name }) => (useOf(key).lastRead === null ? [] : name)));
      await takeTurn();
    }

    return inUse;
  }
}
