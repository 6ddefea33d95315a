import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { appendTo } from '../../../model/collections.js';
import { codeOf, LakemapError, messageOf } from '../../../model/errors.js';
import { digest } from '../../../text/digest.js';
import { didYouMean } from '../../../text/suggest.js';
import { COPIED_RELATIONS, type RelationName, relation } from '../../databricks/relations.js';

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
export interface Offer {
  label: string;
  files: DataFile[];
}

export interface ExportListing {
  /** More than one offer for a relation is ambiguous. */
  offers: Map<RelationName, Offer[]>;
  /** Remarks on what looks meant for us but cannot be read. */
  strays: string[];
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

export async function listExport(folder: string): Promise<ExportListing> {
  const listing: ExportListing = { offers: new Map(), strays: [] };

  try {
    for (const entry of await visibleEntries(folder)) {
      const stem = DATA_FILE.exec(entry)?.[1] ?? entry.replace(OTHER_DATA_FILE, '');
      const name = relationNamed(stem);

      if (name !== undefined) {
        appendTo(listing.offers, name, { label: entry, files: await dataFilesAt(folder, entry) });
        continue;
      }

      const hint = didYouMean(tidy(stem), COPIED_RELATIONS);
      if (hint)
        listing.strays.push(`${entry} is not named after a relation, and was not read.${hint}`);
    }
  } catch (error) {
    const cause =
      codeOf(error) === 'ENOENT' ? 'it, or a link in it, leads nowhere' : messageOf(error);

    throw new LakemapError(
      'invalid',
      `Cannot read the export folder ${folder}: ${cause}. Check the path.`,
    );
  }

  // A spreadsheet that lies beside the CSV saved from it is no rival.
  for (const [name, offers] of listing.offers) {
    const readable = offers.filter((offer) => offer.files.length > 0);
    if (readable.length > 0) listing.offers.set(name, readable);
  }

  return listing;
}

/** Changes when any of the files does. */
export function versionOf(offers: Offer[]): string {
  const files = offers.flatMap((offer) => offer.files);

  return digest(
    JSON.stringify(files.map(({ label, size, modifiedAt }) => [label, size, modifiedAt])),
  );
}

/** Knows `tables`, `Tables (1)` and `system.information_schema.tables` for one name. */
function relationNamed(stem: string): RelationName | undefined {
  const written = tidy(stem);

  return COPIED_RELATIONS.find((name) => {
    const qualified = relation(name).systemName?.split('.');
    if (qualified === undefined) return name === written;

    return [name, qualified.join('_'), qualified.slice(1).join('_')].includes(written);
  });
}

function tidy(stem: string): string {
  return stem
    .toLowerCase()
    .replace(/\s*\(\d+\)$|\.(snappy|zstd|gz)$/, '')
    .trim()
    .replace(/[\s.-]+/g, '_');
}

async function dataFilesAt(folder: string, label: string): Promise<DataFile[]> {
  const path = join(folder, label);
  const details = await stat(path);

  if (details.isDirectory()) {
    const parts: DataFile[][] = [];
    for (const entry of await visibleEntries(path))
      parts.push(await dataFilesAt(folder, join(label, entry)));

    return parts.flat();
  }

  const [, , extension = '', gzip] = DATA_FILE.exec(label) ?? [];
  const format = FORMATS.get(extension.toLowerCase());
  if (format === undefined) return [];

  return [
    {
      path,
      label,
      format,
      isGzipped: gzip !== undefined,
      size: details.size,
      modifiedAt: details.mtimeMs,
    },
  ];
}

async function visibleEntries(folder: string): Promise<string[]> {
  return (await readdir(folder)).filter((entry) => !BOOKKEEPING.test(entry)).sort();
}
