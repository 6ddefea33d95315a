import { uniqBy } from 'es-toolkit/array';
import { groupBy } from '../../model/collections.js';
import { type Consumer, consumerKey } from '../../model/consumers.js';
import { keyOf } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import { readAllRecords } from '../inventory/store/records.js';

/** The jobs that an update of each table starts, by the table's key. Paused jobs are included. */
export async function readJobTriggers(view: View): Promise<Map<string, Consumer[]>> {
  const triggers = groupBy(await readAllRecords(view, 'job_triggers'), ({ name }) => keyOf(name));

  return new Map(
    [...triggers].map(([key, records]) => [
      key,
      uniqBy(
        records.map(({ content }) => content),
        consumerKey,
      ),
    ]),
  );
}
