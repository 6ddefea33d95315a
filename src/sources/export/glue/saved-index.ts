import { appendTo, groupBy } from '../../../model/collections.js';
import { LakemapError } from '../../../model/errors.js';
import { glueCatalogName, keyOf } from '../../../model/names.js';
import { type Note, warning } from '../../../model/notes.js';
import type { ReadWatcher } from '../../../model/reads.js';
import { sortedUnique } from '../../../text/phrases.js';
import { catalogNamedBy } from '../../glue/catalog-names.js';
import { databaseReply } from '../../glue/replies.js';
import type { ExportFolder } from '../config.js';
import { listGlueFiles, type SavedFile } from './folder.js';
import { type FileSummary, summarise } from './saved-summary.js';

/** Which files hold what. It is kept with a run's probe, so that each shard opens only its files. */
export interface SavedIndex {
  /** By catalog, the replies for its databases. A database known only from its tables has only a name. */
  databases: Record<string, unknown[]>;
  /** By the key of the database that the table entries name, which for a link is its target. */
  tableFiles: Record<string, string[]>;
  jobFiles: Record<string, string[]>;
  /** True even if the list is empty. */
  hasJobList: boolean;
  /** The regions whose list of jobs is complete and empty. Such a list names no account. */
  joblessRegions: string[];
  /** By region, the warning for an empty file, which could belong to any list there. */
  gaps: Record<string, string>;
}

export async function indexExport(
  folder: ExportFolder,
  defaultAccount: string | undefined,
  watcher: ReadWatcher,
): Promise<{ index: SavedIndex; notes: Note[] }> {
  const summaries: FileSummary[] = [];

  for (const file of await listGlueFiles(folder.path)) {
    summaries.push(await summarise(folder, file));
    watcher.alive();
  }

  const databases = new Map<string, unknown[]>();
  const tableFiles = new Map<string, string[]>();
  const jobFiles = new Map<string, string[]>();
  const lists = new Map<string, FileSummary[]>();
  const namedByTables = new Map<string, { catalog: string; Name: string }>();
  const listed = new Set<string>();

  for (const inRegion of groupBy(summaries, ({ region }) => region).values()) {
    refuseGapInDatabases(inRegion);

    const catalogOf = catalogNamer(inRegion, defaultAccount);

    for (const file of inRegion) {
      for (const reply of file.databases ?? []) {
        const catalog = catalogOf(file, reply.CatalogId);
        const { Name = '', TargetDatabase: target } = databaseReply.safeParse(reply).data ?? {};

        appendTo(databases, catalog, reply);
        appendTo(lists, `the databases of ${catalog}`, file);
        listed.add(keyOf({ catalog, schema: Name }));
        if (target)
          listed.add(
            keyOf({ catalog: catalogNamedBy(catalog, target), schema: target.DatabaseName }),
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
        namedByTables.set(key, { catalog, Name: schema });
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

  for (const [key, { catalog, Name }] of namedByTables) {
    if (!listed.has(key)) appendTo(databases, catalog, { Name });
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
    notes: summaries.flatMap(warningsFor),
  };
}

function warningsFor({ label, gap, databases, tablesOf, jobAccounts }: FileSummary): Note[] {
  if (gap) return [warning('file_ignored', gap)];
  if (databases ?? tablesOf ?? jobAccounts) return [];

  const problem = 'is not the output of get-databases, get-tables or get-jobs, and was not read.';

  return [warning('file_ignored', `${label} ${problem}`)];
}

/** An entry that names no account belongs to the configured one, or to its region's only one. */
function catalogNamer(
  files: FileSummary[],
  defaultAccount: string | undefined,
): (file: SavedFile, account: string | undefined) => string {
  const accountsOf = (entries: { CatalogId?: string }[]): string[] =>
    sortedUnique(entries.flatMap(({ CatalogId }) => CatalogId ?? []));

  const ofDatabases = accountsOf(files.flatMap((file) => file.databases ?? []));
  const ofTables = accountsOf(files.flatMap((file) => file.tablesOf ?? []));
  const [only, another] = ofDatabases.length > 0 ? ofDatabases : ofTables;

  return ({ label, region }, named) => {
    const account = named ?? defaultAccount ?? (another === undefined ? only : undefined);
    if (account !== undefined) return glueCatalogName({ region, account });

    throw new LakemapError(
      'invalid',
      `${label} does not say which account it is from. Set catalog_id on the source.`,
    );
  };
}

/** A list's last page is the one with no NextToken. */
function refuseUnfinished(lists: Map<string, FileSummary[]>): void {
  for (const [subject, files] of lists) {
    if (!files.every(({ isUnfinished }) => isUnfinished)) continue;

    throw new LakemapError(
      'invalid',
      `${files.at(-1)?.label} holds only some of ${subject}: it ends in a NextToken. Save it again, without --max-items or --no-paginate.`,
    );
  }
}

/** Without a list of databases, there is no telling whose tables an empty file should have held. */
function refuseGapInDatabases(inRegion: FileSummary[]): void {
  const gap = inRegion.find((file) => file.gap)?.gap;

  if (gap && !inRegion.some(({ databases }) => databases?.length))
    throw new LakemapError('invalid', gap);
}
