import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { appendTo } from '../../../model/collections.js';
import { codeOf, LakemapError, messageOf } from '../../../model/errors.js';
import { digest } from '../../../text/digest.js';
import { counted } from '../../../text/phrases.js';
import { didYouMean } from '../../../text/suggest.js';
import { ALL_RELATIONS, type RelationName, relation } from '../../databricks/relations.js';
import { checkCommits } from './commit-markers.js';

export type FileFormat = 'csv' | 'json' | 'parquet';

export interface DataFile {
  path: string;
  /** The path within the export, for messages. */
  label: string;
  format: FileFormat;
  isGzipped: boolean;
  size: number;
  modifiedAt: number;
}

/** A file, or a folder of part files, that is named after a relation. */
export interface ExportEntry {
  /** Why its files are not all of its rows. */
  faults: string[];
  label: string;
  files: DataFile[];
}

export interface ExportListing {
  /** More than one entry for a relation is ambiguous. */
  entries: Map<RelationName, ExportEntry[]>;
  /** A warning for each entry that looks as if it would be read, and is not. */
  ignored: string[];
}

const FORMATS = new Map<string, FileFormat>([
  ['csv', 'csv'],
  ['tsv', 'csv'],
  ['txt', 'csv'],
  ['json', 'json'],
  ['jsonl', 'json'],
  ['ndjson', 'json'],
  ['parquet', 'parquet'],
]);

const DATA_FILE = /^(.*)\.(csv|tsv|txt|json|jsonl|ndjson|parquet)(\.gz)?$/is;
const OTHER_DATA_FILE = /\.(xlsx?|ods|zip|zst|bz2|avro|orc)$/i;

/** Spark's `_SUCCESS` and checksums, and the lock files of editors. */
const BOOKKEEPING = /^[._~]/;

/** Too many ordinary words are close to a short name, as `docs` and `logs` are to `jobs`. */
const SUGGESTED = ALL_RELATIONS.filter(
  (name) => !['jobs', 'audit', 'alerts', 'usage'].includes(name),
);

const GLUE_JOBS =
  "holds Glue's jobs, and was not read. Move it to a folder such as glue/eu-west-1/.";

export async function listExport(folder: string): Promise<ExportListing> {
  const listing: ExportListing = { entries: new Map(), ignored: [] };

  try {
    for (const label of visibleAmong(await readdir(folder))) {
      const stem = DATA_FILE.exec(label)?.[1] ?? label.replace(OTHER_DATA_FILE, '');
      const name = relationNamed(stem);

      if (name !== undefined) {
        const faults: string[] = [];
        const files = await dataFilesAt(folder, label, { warnings: listing.ignored, faults });

        if (name === 'jobs' && (await isFromGlue(files)))
          listing.ignored.push(`${label} ${GLUE_JOBS}`);
        else appendTo(listing.entries, name, { label, files, faults });
        continue;
      }

      const hint = didYouMean(normaliseName(stem), SUGGESTED);
      if (hint)
        listing.ignored.push(`${label} is not named after a relation, and was not read.${hint}`);
    }
  } catch (error) {
    const cause =
      codeOf(error) === 'ENOENT' ? 'it, or a link in it, leads nowhere' : messageOf(error);

    throw new LakemapError(
      'invalid',
      `Cannot read the export folder ${folder}: ${cause}. Check the path.`,
    );
  }

  // A spreadsheet beside the CSV that was saved from it must not make the relation ambiguous.
  for (const [name, entries] of listing.entries) {
    const readable = entries.filter((entry) => entry.files.length > 0);
    if (readable.length > 0) listing.entries.set(name, readable);
  }

  return listing;
}

/** `aws glue get-jobs` prints an object that starts with its list. A Windows shell saves it as UTF-16. */
async function isFromGlue([file]: DataFile[]): Promise<boolean> {
  if (file?.format !== 'json') return false;

  const head = (await text(createReadStream(file.path, { end: 100 }))).replaceAll('\0', '');

  return /^\W*\{\s*"Jobs"\s*:/.test(head);
}

/** Changes when any of the files does. */
export function versionOf(entries: ExportEntry[]): string {
  const files = entries.flatMap((entry) => entry.files);

  return digest(
    JSON.stringify(files.map(({ label, size, modifiedAt }) => [label, size, modifiedAt])),
  );
}

/** `tables`, `Tables (1)` and `system.information_schema.tables` all name the same relation. */
function relationNamed(stem: string): RelationName | undefined {
  const written = normaliseName(stem);

  return ALL_RELATIONS.find((name) => {
    const qualified = relation(name).systemName?.split('.');
    if (qualified === undefined) return name === written;

    return [name, qualified.join('_'), qualified.slice(1).join('_')].includes(written);
  });
}

function normaliseName(stem: string): string {
  return stem
    .toLowerCase()
    .replace(/\s*\(\d+\)$|\.(snappy|zstd|gz)$/, '')
    .trim()
    .replace(/[\s.-]+/g, '_');
}

async function dataFilesAt(
  folder: string,
  label: string,
  found: Record<'warnings' | 'faults', string[]>,
): Promise<DataFile[]> {
  const path = join(folder, label);
  const details = await stat(path);

  if (details.isDirectory()) {
    const entries = await readdir(path);
    const { uncommitted, fault } = await checkCommits(path, entries);
    const parts: DataFile[][] = [];

    if (fault) found.faults.push(`${label} is not whole: ${fault}.`);
    if (uncommitted.size > 0)
      found.warnings.push(
        `${label} has ${counted(uncommitted.size, 'part file')} from a write that did not commit or was overwritten, which lakemap left out.`,
      );

    for (const entry of visibleAmong(entries).filter((each) => !uncommitted.has(each)))
      parts.push(await dataFilesAt(folder, join(label, entry), found));

    return parts.flat();
  }

  const [, , extension = '', gzip] = DATA_FILE.exec(label) ?? [];
  const format = FORMATS.get(extension.toLowerCase());
  if (format === undefined) return [];

  const { size, mtimeMs: modifiedAt } = details;

  return [{ path, label, format, isGzipped: gzip !== undefined, size, modifiedAt }];
}

function visibleAmong(entries: string[]): string[] {
  return entries.filter((entry) => !BOOKKEEPING.test(entry)).sort();
}
