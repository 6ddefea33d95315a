import type { Step } from '../../engine/step.js';
import { onlyLooksAlike } from '../../model/duplicates.js';
import type { DescribedSize } from '../../model/table-metrics.js';
import { DAY_MS } from '../../model/time.js';
import { batchesOf } from '../../store/batches.js';
import { listGroups } from '../duplicates/store/groups.js';
import { readRecords } from '../inventory/store/records.js';
import { type ReportedTable, readTables } from '../inventory/store/tables.js';

interface Asking {
  source: string;
  now: number;
  /** What earlier runs were told, by the table's key. */
  kept: ReadonlyMap<string, { content: DescribedSize }>;
}

/** A refusal is remembered for as long as a size. */
const FRESH_MS = 14 * DAY_MS;

/** A shallow clone would report its source's files, and the other types have no log to ask. */
const MEASURED_TYPES = ['MANAGED', 'EXTERNAL'];
const MEASURED_FORMAT = /delta|iceberg/i;

/** The copies and keepers that the metrics lack: first those never asked about, then the stalest. */
export async function tablesToMeasure(
  step: Step,
  { source, now, kept }: Asking,
): Promise<ReportedTable[]> {
  const due: { table: ReportedTable; askedAt: number }[] = [];

  for (const keys of batchesOf(await listCandidates(step))) {
    const metrics = await readRecords(step.view, 'table_metrics', keys);
    const unsized = keys.filter(
      (key) => !metrics.get(key)?.some(({ content }) => content.bytes !== null),
    );
    const tables = await readTables(step.view, unsized);

    for (const key of unsized) {
      const table = tables.get(key);
      if (!table?.sources.includes(source) || !hasLog(table)) continue;

      const earlier = kept.get(key)?.content;
      const askedAt = earlier?.createdAt === table.createdAt ? earlier.askedAt : 0;

      if (now - askedAt >= FRESH_MS) due.push({ table: { ...table, columns: null }, askedAt });
    }

    await step.yieldIfDue();
  }

  return due.sort((a, b) => a.askedAt - b.askedAt).map(({ table }) => table);
}

/** Real copies come before look-alikes, and each is followed by its keeper. */
async function listCandidates(step: Step): Promise<string[]> {
  const copies: string[] = [];
  const lookAlikes: string[] = [];

  for await (const groups of listGroups(step.view)) {
    for (const copy of groups.flatMap((group) => group.copies))
      (onlyLooksAlike(copy) ? lookAlikes : copies).push(copy.table, copy.keeper);
    await step.yieldIfDue();
  }

  return [...new Set([...copies, ...lookAlikes].map((name) => name.toLowerCase()))];
}

function hasLog({ type, format }: ReportedTable): boolean {
  return MEASURED_TYPES.includes(type) && (format === null || MEASURED_FORMAT.test(format));
}
