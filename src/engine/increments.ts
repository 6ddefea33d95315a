import { LINEAGE_FEATURES } from '../model/features.js';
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

type EventStream = 'lineage' | 'usage';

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
  const access = [...LINEAGE_FEATURES, 'usage' as const].map((feature) => [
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

async function readWatermark(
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
