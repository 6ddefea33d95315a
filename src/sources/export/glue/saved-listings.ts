import { LakemapError } from '../../../model/errors.js';
import { keyOf, parseGlueCatalog } from '../../../model/names.js';
import type { Access, GlueFeature, Probe, ReadWatcher } from '../../../model/source.js';
import type { GlueSettings } from '../../glue/config/reads.js';
import type { GlueListings, GlueProbe, ReplyPage } from '../../glue/listings.js';
import type { DatabasePlace } from '../../glue/records.js';
import type { ExportFolder } from '../config.js';
import { gapInRegionOf, indexOf } from './gaps.js';
import { indexExport } from './saved-index.js';
import { accountOfRole, readSaved, type SavedReply } from './saved-summary.js';

/** Glue's lists, from what `aws glue` printed. A token is a position among the files or catalogs. */
export class SavedListings implements GlueListings {
  readonly #folder: ExportFolder;
  readonly #settings: GlueSettings;
  readonly #watcher: ReadWatcher;
  #lastOpened: { label: string; reply: SavedReply } | undefined;

  constructor(folder: ExportFolder, settings: GlueSettings, watcher: ReadWatcher) {
    this.#folder = folder;
    this.#settings = settings;
    this.#watcher = watcher;
  }

  async survey(): Promise<GlueProbe> {
    const { index, notes } = await indexExport(
      this.#folder,
      this.#settings.catalogId,
      this.#watcher,
    );

    const accessTo = (feature: GlueFeature, isSaved: boolean, command: string): Access => {
      if (this.#settings.switchedOff.includes(feature)) return { state: 'off' };
      if (isSaved) return { state: 'readable' };

      return {
        state: 'absent',
        problem: `${this.#folder.path} has no Glue ${feature}.`,
        cure: `Save the output of \`aws glue ${command}\` in glue/<region>/.`,
      };
    };

    const access: Probe['access'] = {
      catalogs: { state: 'readable' },
      tables: accessTo('tables', Object.keys(index.databases).length > 0, 'get-tables'),
      // An empty file could be the list of jobs, so they are read, and the read reports the doubt.
      jobs: accessTo('jobs', index.hasJobList || Object.keys(index.gaps).length > 0, 'get-jobs'),
      profiles: accessTo('profiles', true, 'get-tables'),
    };

    return { access, memo: index, notes };
  }

  async databases(
    probe: Probe,
    token: string | undefined,
  ): Promise<ReplyPage & { catalog: string }> {
    const catalogs = Object.entries(indexOf(probe).databases);
    const { item: [catalog, replies] = ['', []], next } = pick(catalogs, token);

    return { catalog, replies, next };
  }

  /** The tables of a database link were saved under the name of its target. */
  async tables(
    probe: Probe,
    { catalog, database }: DatabasePlace,
    token: string | undefined,
  ): Promise<ReplyPage> {
    const home = database.linkedTo ?? { catalog, schema: database.name };
    const { account } = parseGlueCatalog(home.catalog) ?? {};

    const labels = indexOf(probe).tableFiles[keyOf(home)] ?? [];
    const { item: label, next } = pick(labels, token);

    refuseIfInDoubt(labels, gapInRegionOf(probe, catalog));
    if (label === undefined) throw noFileFor('tables', database.name);

    const replies = ((await this.#open(label)).TableList ?? []).filter(
      ({ CatalogId = account, DatabaseName }) =>
        CatalogId === account && DatabaseName?.toLowerCase() === home.schema.toLowerCase(),
    );

    return { replies, next };
  }

  async jobs(probe: Probe, catalog: string, token: string | undefined): Promise<ReplyPage> {
    const { account, region = '' } = parseGlueCatalog(catalog) ?? {};
    const { jobFiles, joblessRegions } = indexOf(probe);

    const labels = jobFiles[catalog] ?? [];
    const { item: label, next } = pick(labels, token);
    if (label === undefined && joblessRegions.includes(region)) return { replies: [], next };

    refuseIfInDoubt(labels, gapInRegionOf(probe, catalog));
    if (label === undefined) throw noFileFor('jobs', catalog);

    const jobs = (await this.#open(label)).Jobs ?? [];

    return {
      replies: jobs.filter(({ Role }) => (accountOfRole(Role) ?? account) === account),
      next,
    };
  }

  /** One file can hold the tables of many databases, which are then read one after another. */
  async #open(label: string): Promise<SavedReply> {
    if (this.#lastOpened?.label !== label) {
      this.#watcher.requested();
      this.#lastOpened = { label, reply: await readSaved(this.#folder, label) };
    }

    return this.#lastOpened.reply;
  }
}

function noFileFor(list: 'tables' | 'jobs', owner: string): LakemapError {
  return new LakemapError(
    'missing',
    `The export has no ${list} of ${owner}, and an earlier run had some. Save them with \`aws glue get-${list}\`. If they are gone for good, run \`lakemap harvest --accept-removals\`.`,
  );
}

/** An empty file could be a list's missing file, or one of its several pages. */
function refuseIfInDoubt(labels: string[], gap: string | undefined): void {
  if (gap !== undefined && labels.length !== 1) throw new LakemapError('missing', gap);
}

function pick<Item>(
  items: Item[],
  token: string | undefined,
): { item: Item | undefined; next: string | undefined } {
  const position = Number(token ?? 0);

  return {
    item: items[position],
    next: position + 1 < items.length ? String(position + 1) : undefined,
  };
}
