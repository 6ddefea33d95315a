import { maxBy } from 'es-toolkit/array';
import { type Feature, LINEAGE_FEATURES } from '../model/features.js';
import { isOverRest } from '../model/probe.js';
import type { Day } from '../model/time.js';
import {
  type EventLog,
  firstDayHeld,
  firstUnreadDay,
  type Watermark,
} from '../model/watermarks.js';
import { describeReads } from '../sources/source.js';
import type { View } from '../store/schema.js';
import { putVersions } from '../store/versions.js';
import { contentOf, visible } from '../store/visible.js';
import { digest } from '../text/digest.js';
import { before } from './runs.js';
import type { SourceRunState } from './source-run-state.js';

type EventStream = 'lineage' | 'origins' | 'usage' | 'audit_log';

/** The part of a window that a run has to read. Every retry computes the same one. */
export interface Increment {
  firstDay: Day;
  /** The source no longer has earlier days than this, so what is stored of them is kept. */
  firstDayHeld(log: EventLog): Day;
  /** Moves the watermark, as from the run's commit. Call it once the whole increment is stored. */
  complete(transaction: View): Promise<void>;
}

export async function incrementOf(
  view: View,
  { source, probe, run }: SourceRunState,
  stream: EventStream,
  windowStart: Day,
): Promise<Increment> {
  const own: Feature = stream === 'audit_log' ? stream : 'usage';

  const access = [...LINEAGE_FEATURES, own].map((feature) => [
    probe.access[feature]?.state,
    isOverRest(probe, feature),
  ]);

  const wanted: Watermark = {
    basis: digest(JSON.stringify([describeReads(source), probe.principal, access])),
    firstDay: windowStart,
    end: probe.window.end,
    signatures: probe.window.signatures,
  };
  const reached = run.plan.isFresh
    ? undefined
    : await readWatermark(before(view), source.id, stream);

  return {
    firstDay: firstUnreadDay(reached, wanted),
    firstDayHeld: (log) => (run.plan.isFresh ? '' : firstDayHeld(log, reached, wanted)),
    complete: (transaction) =>
      putVersions(transaction, { table: 'watermark', source: source.id }, [
        { key: stream, source: source.id, content: wanted },
      ]),
  };
}

/** The days of lineage that the map holds. Of several sources, those of the one read last. */
export async function readLineageWindow(view: View): Promise<Watermark | undefined> {
  const rows = await visible(view, 'watermark')
    .select('body')
    .where('key', '=', 'lineage')
    .execute();

  return maxBy(rows.map(contentOf<Watermark>), ({ end }) => end);
}

/** The present, as the map knows it. An export can be weeks older than the run that read it. */
export async function readMapTime(view: View): Promise<number> {
  return (await readLineageWindow(view))?.end ?? Date.now();
}

export async function readWatermark(
  view: View,
  source: string,
  stream: EventStream,
): Promise<Watermark | undefined> {
  const row = await visible(view, 'watermark')
    .select('body')
    .where((each) => each.and({ source, key: stream }))
    .executeTakeFirst();

  return row && contentOf<Watermark>(row);
}
