import type { Watermark } from '../model/watermarks.js';
import type { View } from '../store/schema.js';
import { putVersions, visibleAt } from '../store/versions.js';

export type EventStream = 'lineage' | 'usage';

/** It is versioned, so it moves when its run commits and not before. */
export function putWatermark(
  view: View,
  source: string,
  stream: EventStream,
  content: Watermark,
): Promise<void> {
  return putVersions(view, { table: 'watermark', source }, [{ key: stream, source, content }]);
}

export async function readWatermark(
  { db, run }: View,
  source: string,
  stream: EventStream,
): Promise<Watermark | undefined> {
  const row = await db
    .selectFrom('watermark')
    .select('body')
    .where((each) => each.and({ source, key: stream }))
    .where(visibleAt(run))
    .executeTakeFirst();

  return row && (JSON.parse(row.body) as Watermark);
}
