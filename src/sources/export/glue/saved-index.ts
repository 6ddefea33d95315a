import { appendTo, groupBy } from '../../../model/collections.js';
import { LakemapError } from '../../../model/errors.js';
import { glueCatalogName, keyOf } from '../../../model/names.js';
import { type Note, warning } from '../../../model/notes.js';
import type { ReadWatcher } from '../../../model/source.js';
import { sortedUnique } from '../../../text/phrases.js';
import { catalogNear } from '../../glue/catalog-names.js';
import { databaseReply } from '../../glue/replies.js';
import type { ExportFolder } from '../config.js';
import { listGlueFiles, type SavedFile } from './folder.js';
import { type Summary, summarise } from './saved-summary.js';

/** Which files hold what. A run pins it, so that each shard opens only its own. */
export interface SavedIndex {
  /** By catalog, the replies for its databases. One that only its tables name has just a name. */
  databases: Record<string, unknown[]>;
  /** By the key of the database that the tables themselves name. */
  tableFiles: Record<string, string[]>;
  jobFiles: Record<string, string[]>;
  /** Even an empty one. */
  hasJobList: boolean;
  /** The regions with a whole list of no jobs, which names no account. */
  joblessRegions: string[];
  /** By region, what is wrong with a file that names no database or account. */
  gaps: Record<string, string>;
}

export async function indexExport(
  folder: ExportFolder,
  defaultAccount: string | undefined,
  watcher: ReadWatcher,
): Promise<{ index: SavedIndex; notes: Note[] }> {
  const summaries: Summary[] = [];

  for (const file of await listGlueFiles(folder.path)) {
    summaries.push(await summarise(folder, file));
    watcher.alive();
  }

  const databases = new Map<string, unknown[]>();
  const tableFiles = new Map<string, string[]>();
  const jobFiles = new Map<string, string[]>();
  const lists = new Map<string, Summary[]>();
  const implied = new Map<string, { catalog: string; Name: string }>();
  const covered = new Set<string>();

  for (const inRegion of groupBy(summaries, ({ region }) => region).values()) {
    refuseGapInDatabases(inRegion);

    const catalogOf = catalogNamer(inRegion, defaultAccount);

    for (const file of inRegion) {
      for (const reply of file.databases ?? []) {
        const catalog = catalogOf(file, reply.CatalogId);
        const { Name = '', TargetDatabase: target } = databaseReply.safeParse(reply).data ?? {};

        appendTo(databases, catalog, reply);
        appendTo(lists, `the databases of ${catalog}`, file);
        covered.add(keyOf({ catalog, schema: Name }));
        if (target)
          covered.add(
            keyOf({ catalog: catalogNear(catalog, target), schema: target.DatabaseName }),
          );
      }

      for (const { CatalogId, DatabaseName: schema } of file.tablesOf ?? []) {
        if (schema === undefined)
          throw new LakemapError(
            'invalid',
            `${file.label} has a table with no DatabaseName. Save it again.`,
          );

        const catalog = catalogOf(file, CatalogId);
        const key = keyOf({ catalog, schema });

        appendTo(tableFiles, key, file.label);
        appendTo(lists, `the tables of ${key}`, file);
        implied.set(key, { catalog, Name: schema });
      }

      // A job's entry names no account, but its role does.
      for (const catalog of new Set(file.jobAccounts?.map((account) => catalogOf(file, account)))) {
        appendTo(jobFiles, catalog, file.label);
        appendTo(lists, `the jobs of ${catalog}`, file);
        databases.set(catalog, databases.get(catalog) ?? []);
      }
    }
  }

  refuseUnfinished(lists);

  for (const [key, { catalog, Name }] of implied) {
    if (!covered.has(key)) appendTo(databases, catalog, { Name });
  }

  return {
    index: {
      databases: Object.fromEntries(databases),
      tableFiles: Object.fromEntries(tableFiles),
      jobFiles: Object.fromEntries(jobFiles),
      hasJobList: summaries.some(({ jobAccounts }) => jobAccounts),
      joblessRegions: summaries
        .filter(({ jobAccounts, gap }) => jobAccounts?.length === 0 && !gap)
        .map(({ region }) => region),
      gaps: Object.fromEntries(
        summaries.flatMap(({ region, gap }) => (gap ? [[region, gap]] : [])),
      ),
    },
    notes: summaries.flatMap(remarkOn),
  };
}

function remarkOn({ label, gap, databases, tablesOf, jobAccounts }: Summary): Note[] {
  if (gap) return [warning('file_ignored', gap)];
  if (databases ?? tablesOf ?? jobAccounts) return [];

  return [
    warning(
      'file_ignored',
      `${label} is not the output of get-databases, get-tables or get-jobs, and was not read.`,
    ),
  ];
}

/** An entry that names no account belongs to the configured one, or to its region's only one. */
function catalogNamer(
  files: Summary[],
  defaultAccount: string | undefined,
): (file: SavedFile, account: string | undefined) => string {
  const accountsIn = (entries: (file: Summary) => { CatalogId?: string }[] | undefined): string[] =>
    sortedUnique(
      files.flatMap((file) => (entries(file) ?? []).flatMap(({ CatalogId }) => CatalogId ?? [])),
    );

  const listed = accountsIn((file) => file.databases);
  const [only, rival] = listed.length > 0 ? listed : accountsIn((file) => file.tablesOf);

  return ({ label, region }, named) => {
    const account = named ?? defaultAccount ?? (rival === undefined ? only : undefined);
    if (account !== undefined) return glueCatalogName({ region, account });

    throw new LakemapError(
      'invalid',
      `${label} does not say which account it is from. Set catalog_id on the source.`,
    );
  };
}

/** A list's last page is the one with no NextToken. */
function refuseUnfinished(lists: Map<string, Summary[]>): void {
  for (const [subject, files] of lists) {
    if (!files.every(({ isUnfinished }) => isUnfinished)) continue;

    throw new LakemapError(
      'invalid',
      `${files.at(-1)?.label} holds only some of ${subject}: it ends in a NextToken. Save it again, without --max-items or --no-paginate.`,
    );
  }
}

/** With no list of databases, nothing shows which of them a file that holds nothing has cost. */
function refuseGapInDatabases(inRegion: Summary[]): void {
  const gap = inRegion.find((file) => file.gap)?.gap;

  if (gap && !inRegion.some(({ databases }) => databases?.length))
    throw new LakemapError('invalid', gap);
}
