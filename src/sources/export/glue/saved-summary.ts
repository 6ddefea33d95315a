import { uniqBy } from 'es-toolkit/array';
import { z } from 'zod';
import { LakemapError } from '../../../model/errors.js';
import { text } from '../../glue/replies.js';
import type { ExportFolder } from '../config.js';
import { readJsonFile } from '../json-file.js';
import type { SavedFile } from './folder.js';

const list = z.array(z.looseObject({ CatalogId: text, DatabaseName: text, Role: text })).optional();

const savedReply = z.looseObject({
  DatabaseList: list,
  TableList: list,
  Jobs: list,
  NextToken: text,
});

export type SavedReply = z.output<typeof savedReply>;

/** What the index needs to know about one file. */
export interface FileSummary extends SavedFile {
  /** It ends in a NextToken. */
  isUnfinished?: boolean;
  databases?: SavedReply['DatabaseList'];
  /** The distinct accounts and databases of its tables. */
  tablesOf?: { CatalogId?: string; DatabaseName?: string }[];
  jobAccounts?: (string | undefined)[];
  /** The warning for a file that has no entries, and so does not show which list it belongs to. */
  gap?: string;
}

export async function readSaved(folder: ExportFolder, label: string): Promise<SavedReply> {
  const reply = savedReply.safeParse(await readJsonFile(folder, label));
  if (reply.success) return reply.data;

  throw new LakemapError(
    'invalid',
    `${label} is not what \`aws glue\` prints. Save the command's whole output, with no --query.`,
  );
}

export function accountOfRole(role: string | undefined): string | undefined {
  return /^arn:[\w-]+:iam::(\d{12}):/.exec(role ?? '')?.[1];
}

export async function summarise(folder: ExportFolder, file: SavedFile): Promise<FileSummary> {
  const empty = { ...file, gap: `${file.label} is empty. Save it again, or delete it.` };

  // The shell makes the file even when AWS refuses the command.
  if (file.size === 0) return empty;

  const reply = await readSaved(folder, file.label);
  const { DatabaseList, TableList, Jobs, NextToken } = reply;

  if (Object.values(reply).every((member) => member === undefined)) return empty;

  const isEmptyPage =
    NextToken !== undefined && (DatabaseList ?? TableList ?? Jobs ?? []).length === 0;

  const tablesOf = TableList?.map(({ CatalogId, DatabaseName }) => ({ CatalogId, DatabaseName }));

  return {
    ...file,
    isUnfinished: NextToken !== undefined,
    databases: DatabaseList,
    tablesOf: tablesOf && uniqBy(tablesOf, (each) => JSON.stringify(each)),
    jobAccounts: Jobs?.map(({ Role }) => accountOfRole(Role)),
    gap: isEmptyPage
      ? `${file.label} holds nothing but a NextToken. Save its list again, without --max-items or --no-paginate.`
      : undefined,
  };
}
