import { randomUUID } from 'node:crypto';
import { chunk } from 'es-toolkit/array';
import { completePass } from '../../engine/checkpoint-loop.js';
import { SourceRunState } from '../../engine/source-run-state.js';
import type { Step } from '../../engine/step.js';
import { isKind } from '../../model/errors.js';
import type { InventoryRecord } from '../../model/inventory.js';
import { keyOf, type TableName, withoutInstance } from '../../model/names.js';
import { warning } from '../../model/notes.js';
import type { Page } from '../../model/reads.js';
import { DAY_MS } from '../../model/time.js';
import { closeUnseen } from '../../store/versions.js';
import { inventoryOf, putRecords } from '../inventory/store/put-records.js';
import { readAllRecords } from '../inventory/store/records.js';
import type { ReportedTable } from '../inventory/store/tables.js';
import { pruneOwnScans, putOwnScan } from '../verify/own-scans.js';
import { tablesToMeasure } from './tables-to-measure.js';

type Measurement = InventoryRecord<'described_sizes'>;

/** A table that is no longer a candidate is not asked again, so its size must lapse. */
const KEPT_MS = 90 * DAY_MS;

const TABLES_PER_PAGE = 20;

/** How long a page is taken to have lasted, if its worker is killed. */
const LONGEST_PAGE_MS = 600_000;

/** Asks each live warehouse of a harvest for the sizes that the stored groups' copies and keepers lack. */
export async function measureCandidates(step: Step): Promise<void> {
  for (const source of step.context.config.sources) {
    if (source.mostTablesToMeasure === undefined) continue;

    const runState = await SourceRunState.load(step.view, source);
    if (runState) await measureIn(step, runState, source.mostTablesToMeasure);
  }
}

async function measureIn(step: Step, runState: SourceRunState, limit: number): Promise<void> {
  const { source, run } = runState;
  const stored = await readAllRecords(step.view, 'described_sizes', source.id);
  if (limit === 0 && stored.length === 0) return;

  const kept = new Map(
    stored
      .filter(({ content }) => limit > 0 && run.startedAt - content.askedAt < KEPT_MS)
      .map(({ key, name, content }): [string, Measurement] => [
        key,
        { kind: 'described_sizes', name, content },
      ]),
  );

  // An earlier attempt at this run has used some of the limit.
  const room = limit - stored.filter(({ content }) => content.askedAt === run.startedAt).length;

  await completePass<Measurement>(step, {
    name: 'sizes',
    source: source.id,

    async *read() {
      if (room <= 0) return;

      const due = await tablesToMeasure(step, { source: source.id, now: run.startedAt, kept });

      yield* measure(step, runState, due.slice(0, room));
    },

    async save(transaction, measured) {
      await putRecords(transaction, source.id, measured);
      for (const { name } of measured) kept.delete(keyOf(name));
    },

    async finish(transaction) {
      await putRecords(transaction, source.id, [...kept.values()]);
      await closeUnseen(transaction, inventoryOf(source.id, 'described_sizes'));
      await pruneOwnScans(transaction.db);
    },
  });
}

/** Sizes are only a detail, so an outage ends the asking and does not fail the run. */
async function* measure(
  step: Step,
  runState: SourceRunState,
  tables: ReportedTable[],
): AsyncGenerator<Page<Measurement>> {
  const { source, run } = runState;

  for (const page of chunk(tables, TABLES_PER_PAGE)) {
    const names = page.map(({ name }) => name);
    const cursor = names.slice(-1).map(keyOf);

    try {
      const sizes = await asOwnScan(step, runState, names, () =>
        step.reading(source, async (reader) => reader.sizes?.read(names)),
      );

      const items = page.map(
        ({ name, createdAt }, index): Measurement => ({
          kind: 'described_sizes',
          name,
          content: { bytes: sizes?.[index] ?? null, askedAt: run.startedAt, createdAt },
        }),
      );

      yield { items, cursor };
    } catch (error) {
      if (!isKind(error, 'transient', 'busy', 'denied', 'missing', 'invalid', 'too-large'))
        throw error;

      const message = `The sizes of some copies were not asked for, and the next harvest will try again. ${error.message}`;

      return yield { items: [], cursor, notes: [warning('sizes_unasked', message)] };
    }
  }
}

/** Records the asking before it starts, so that later harvests do not take it for a read. */
async function asOwnScan<Result>(
  { view }: Step,
  { source, probe: { principal } }: SourceRunState,
  names: TableName[],
  ask: () => Promise<Result>,
): Promise<Result> {
  if (!principal) return ask();

  const { instance } = source.reads.filters;
  const tables = names.map(
    ({ catalog, schema, table }) => `${withoutInstance(catalog, instance)}.${schema}.${table}`,
  );
  const scan = { id: randomUUID(), principal, tables, from: Date.now() };

  await putOwnScan(view.db, { ...scan, to: scan.from + LONGEST_PAGE_MS });

  return ask().finally(() => putOwnScan(view.db, { ...scan, to: Date.now() }));
}
