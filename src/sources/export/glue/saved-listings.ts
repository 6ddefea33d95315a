import { LakemapError } from '../../../model/errors.js';
import type { DatabaseFeature } from '../../../model/features.js';
import { keyOf, parseGlueCatalog } from '../../../model/names.js';
import { type Access, inventoryProbe, type Probe } from '../../../model/probe.js';
import type { ReadWatcher } from '../../../model/reads.js';
import { accountOf } from '../../glue/catalog-names.js';
import type { GlueSettings } from '../../glue/config/reads.js';
import type { GlueListings } from '../../glue/listings.js';
import type { ExportFolder } from '../config.js';
import { gapInRegionOf, indexOf } from './gaps.js';
import { indexExport } from './saved-index.js';
import { accountOfRole, readSaved, type SavedReply } from './saved-summary.js';

/** Glue's lists, from what `aws glue` printed. A token is a position among the files or catalogs. */
export function savedListings(
  folder: ExportFolder,
  settings: GlueSettings,
  watcher: ReadWatcher,
): GlueListings {
  let lastOpened: { label: string; reply: SavedReply } | undefined;

  /** One file can hold the tables of many databases, which are then read one after another. */
  async function open(label: string): Promise<SavedReply> {
    if (lastOpened?.label !== label) {
      watcher.requested();
      lastOpened = { label, reply: await readSaved(folder, label) };
    }

    return lastOpened.reply;
  }

  function accessTo(feature: DatabaseFeature, isSaved: boolean, command: string): Access {
    if (settings.switchedOff.includes(feature)) return { state: 'off' };
    if (isSaved) return { state: 'readable' };

    return {
      state: 'absent',
      problem: `${folder.path} has no Glue ${feature}.`,
      cure: `Save the output of \`aws glue ${command}\` in glue/<region>/.`,
    };
  }

  return {
    async probe() {
      const { index, notes } = await indexExport(folder, settings.catalogId, watcher);

      const access: Probe['access'] = {
        catalogs: { state: 'readable' },
        tables: accessTo('tables', Object.keys(index.databases).length > 0, 'get-tables'),
        // An empty file could be the list of jobs, so they are read, and the read reports the doubt.
        jobs: accessTo('jobs', index.hasJobList || Object.keys(index.gaps).length > 0, 'get-jobs'),
        profiles: accessTo('profiles', true, 'get-tables'),
      };

      return inventoryProbe({ access, memo: index, notes });
    },

    async databases(probe, token) {
      const catalogs = Object.entries(indexOf(probe).databases);
      const { item: [catalog, replies] = ['', []], next } = pick(catalogs, token);

      return { catalog, replies, next };
    },

    async tables(probe, { catalog, database }, token) {
      // The tables of a database link were saved under the name of its target.
      const home = database.linkedTo ?? { catalog, schema: database.name };
      const account = accountOf(home.catalog);

      const labels = indexOf(probe).tableFiles[keyOf(home)] ?? [];
      const { item: label, next } = pick(labels, token);

      refuseIfInDoubt(labels, gapInRegionOf(probe, catalog));
      if (label === undefined) throw noFileFor('tables', database.name);

      const replies = ((await open(label)).TableList ?? []).filter(
        ({ CatalogId = account, DatabaseName }) =>
          CatalogId === account && DatabaseName?.toLowerCase() === home.schema.toLowerCase(),
      );

      return { replies, next };
    },

    async jobs(probe, catalog, token) {
      const { account, region = '' } = parseGlueCatalog(catalog) ?? {};
      const { jobFiles, joblessRegions } = indexOf(probe);

      const labels = jobFiles[catalog] ?? [];
      const { item: label, next } = pick(labels, token);
      if (label === undefined && joblessRegions.includes(region)) return { replies: [], next };

      refuseIfInDoubt(labels, gapInRegionOf(probe, catalog));
      if (label === undefined) throw noFileFor('jobs', catalog);

      const jobs = (await open(label)).Jobs ?? [];
      const replies = jobs.filter(({ Role }) => (accountOfRole(Role) ?? account) === account);

      return { replies, next };
    },
  };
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

function pick<Item>(items: Item[], token = '0'): { item?: Item; next: string | undefined } {
  const following = Number(token) + 1;

  return {
    item: items[Number(token)],
    next: following < items.length ? `${following}` : undefined,
  };
}
