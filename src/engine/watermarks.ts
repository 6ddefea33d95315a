import type { Watermark } from '../model/watermarks.js';
import type { View } from '../store/schema.js';
import { putVersions } from '../store/versions.js';
import { contentOf, visible } from '../store/visible.js';

export type EventStream = 'lineage' | 'usage';

/** A watermark is versioned, so it moves when its run commits and not before. */
export function putWatermark(
  view: View,
  source: string,
  stream: EventStream,
  content: Watermark,
): Promise<void> {
  return putVersions(view, { table: 'watermark', source }, [{ key: stream, source, content }]);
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
