import { z } from 'zod';
import { listSources } from '../../engine/source-records.js';
import { describeAge, isStale, SNAPSHOT_BASES } from '../../model/snapshots.js';
import { DAY_MS, isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';

/** The snapshot of the system tables that a source's rows came from. */
export const ReportedSnapshot = z.object({
  source: z.string(),
  schema: z.string(),
  basis: z.enum(SNAPSHOT_BASES),
  taken_at: z.string().nullable(),
  age_days: z.number().nullable(),
  is_stale: z.boolean(),
  message: z.string(),
});

export type ReportedSnapshot = z.infer<typeof ReportedSnapshot>;

/** Ages are as of `now`: a run's start for its report, and the present for the web app. */
export async function reportSnapshots(view: View, now: number): Promise<ReportedSnapshot[]> {
  return (await listSources(view)).flatMap(({ id, snapshot }) => {
    if (snapshot === undefined) return [];

    const { schema, basis, takenAt } = snapshot;
    const days = takenAt === null ? null : Math.max(0, now - takenAt) / DAY_MS;

    return {
      source: id,
      schema,
      basis,
      taken_at: isoTime(takenAt),
      age_days: days && Number(days.toFixed(1)),
      is_stale: isStale(snapshot, now),
      message: describeAge(snapshot, now),
    };
  });
}
