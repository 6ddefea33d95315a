import { type Day, startOfDay } from '../../../model/time.js';
import type { SinkRecord } from '../../sink.js';
import { WHOLE_TABLE } from '../aspects.js';
import type { Aspect, EntityAspects } from '../entity.js';

export type Event = NonNullable<EntityAspects['events']>[number];

export function dailyEvent(aspectName: string, day: Day, members: Aspect): Event {
  return {
    aspectName,
    aspect: {
      timestampMillis: startOfDay(day),
      eventGranularity: { unit: 'DAY', multiple: 1 },
      partitionSpec: WHOLE_TABLE,
      ...members,
    },
  };
}

/** A day is a record of its own, so that the days before it are not sent again. */
export function dayRecord(
  { urn, type }: Pick<EntityAspects, 'urn' | 'type'>,
  day: Day,
  events: Event[],
): SinkRecord<EntityAspects> {
  return { key: `${urn} on ${day}`, body: { urn, type, aspects: {}, events, isOwned: false } };
}

export function dayOfRecord(key: string): Day | undefined {
  return / on (\d{4}-\d\d-\d\d)$/.exec(key)?.[1];
}
