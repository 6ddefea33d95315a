import { consumerLabel, type TableConsumer } from '../../features/consumers/consumer-report.js';
import type { OriginReport } from '../../features/origins/origin-report.js';
import { listedBriefly } from '../../text/phrases.js';
import { shortTime, textTable } from './text-table.js';

const MOST_NAMES = 3;

export function consumersTable(consumers: TableConsumer[], width: number | undefined): string {
  const rows = consumers.map((each) => [
    consumerLabel(each),
    each.owner,
    each.days,
    each.last_seen?.slice(0, 10),
    [
      each.is_deleted && 'deleted',
      each.certainty === 'possible' && 'by a partial name, which may mean another table',
      each.through.length > 0 && `through ${listedBriefly(each.through, MOST_NAMES)}`,
      each.columns?.join(', '),
    ]
      .filter(Boolean)
      .join('; '),
  ]);

  return rows.length === 0
    ? ''
    : textTable(rows, {
        headings: ['who', 'owner', 'days', 'last seen', 'columns'],
        indent: 2,
        width,
      });
}

export function originText(origin: OriginReport | null): string | null {
  if (origin === null) return null;

  const { kind, from, by, at, is_shallow, is_filtered } = origin;
  const what = [is_shallow && 'shallow', is_filtered && 'filtered', kind ?? 'written']
    .filter(Boolean)
    .join(' ');
  const sources =
    from.length > 0 ? ` ${kind ? 'of' : 'from'} ${listedBriefly(from, MOST_NAMES)}` : '';

  return `${what}${sources}${by ? `, by ${consumerLabel(by)}` : ''}, ${shortTime(at)}`;
}
