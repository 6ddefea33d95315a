import type { ReactNode } from 'react';
import type { TablePage, UsageReport } from '../../server/api-types.js';
import { None } from '../components/badge.js';
import { type Bar, BarChart } from '../components/bar-chart.js';
import { Card } from '../components/card.js';
import { CodeBlock } from '../components/code-block.js';
import { LongList } from '../components/long-list.js';
import { Ranking } from '../components/meter.js';
import { Notice } from '../components/notice.js';
import { EmptyCard } from '../components/states.js';
import { counted, formatCount, formatDay } from '../text/format.js';

const DAY_MS = 86_400_000;
const MOST_DAYS = 365;
const FIRST_RANKED = 8;
const FIRST_QUERIES = 5;

type Tally = [name: string, count: number][];

export function UsageTab({ table }: { table: TablePage }): ReactNode {
  const { usage } = table;

  if (usage === null) {
    return (
      <Notice tone="warning" title="Usage is unknown">
        {table.unread.some(({ feature }) => feature === 'usage')
          ? 'The query history could not be read.'
          : 'Its source gives no query history, or reading it is switched off.'}{' '}
        The table may well be in use.
      </Notice>
    );
  }

  const period = `${formatDay(usage.first_day)} to ${formatDay(usage.last_day)}`;

  if (usage.days.length === 0)
    return (
      <EmptyCard title="No statement seen">
        The query history from {period} shows no read or write of this table. It leaves out much
        that lineage sees, which is under Readers and writers.
      </EmptyCard>
    );

  const queries = ranked(
    usage.days.flatMap(({ top_queries }) =>
      top_queries.flatMap(({ sql, runs }): Tally => (sql ? [[sql, runs]] : [])),
    ),
  );

  return (
    <>
      <Card
        title="Reads by day"
        aside={`${counted(usage.reads, 'read')} by ${counted(usage.distinct_users, 'user')} and ${counted(usage.writes, 'write')}, ${period}`}
      >
        <BarChart title="Reads by day" bars={dailyReads(usage)} />
      </Card>
      <div className="two-columns">
        <TopCard
          title="Top readers"
          noun="user"
          tally={usage.days.flatMap(({ users }) => Object.entries(users))}
        />
        <TopCard title="Most read columns" noun="column" tally={Object.entries(usage.columns)} />
      </div>
      {queries.length > 0 && (
        <Card title="Top queries">
          <LongList items={queries} noun="statement" first={FIRST_QUERIES} textOf={([sql]) => sql}>
            {(shown) =>
              shown.map(([sql, runs]) => (
                <div key={sql}>
                  <p className="small muted">{counted(runs, 'run')}</p>
                  <CodeBlock code={sql} />
                </div>
              ))
            }
          </LongList>
        </Card>
      )}
    </>
  );
}

function TopCard({ title, noun, tally }: { title: string; noun: string; tally: Tally }): ReactNode {
  const top = ranked(tally);

  const entries = top.map(([name, count]) => ({
    name,
    share: count / (top[0]?.[1] ?? 1),
    text: formatCount(count),
  }));

  return (
    <Card title={title}>
      {entries.length === 0 ? (
        <None>None recorded</None>
      ) : (
        <LongList items={entries} noun={noun} first={FIRST_RANKED} textOf={({ name }) => name}>
          {(shown) => <Ranking entries={shown} />}
        </LongList>
      )}
    </Card>
  );
}

function ranked(tally: Tally): Tally {
  const totals = new Map<string, number>();
  for (const [name, count] of tally) totals.set(name, (totals.get(name) ?? 0) + count);

  return [...totals].sort((a, b) => b[1] - a[1]);
}

/** Adds a bar for each day with no use, since the report leaves those days out. */
function dailyReads({ first_day, last_day, days }: UsageReport): Bar[] {
  const reads = new Map<string, number>(days.map(({ day, reads }) => [day, reads]));
  const end = Date.parse(last_day);
  const length = Math.min(MOST_DAYS, (end - Date.parse(first_day)) / DAY_MS + 1);

  return Array.from({ length }, (_, index) => {
    const day = new Date(end - (length - 1 - index) * DAY_MS).toISOString().slice(0, 10);

    return { label: formatDay(day), value: reads.get(day) ?? 0 };
  });
}
