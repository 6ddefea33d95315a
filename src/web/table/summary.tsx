import type { ReactNode } from 'react';
import type { TablePage } from '../../server/api-types.js';
import { None } from '../components/badge.js';
import { Fact } from '../components/facts.js';
import { TableLinks } from '../components/table-link.js';
import { formatAge, formatBytes, formatCount, formatDay, formatTime } from '../text/format.js';
import { Absence, NotProvided } from './absence.js';
import { Origin } from './origin.js';
import { TagList } from './tag-list.js';

export function Summary({ table }: { table: TablePage }): ReactNode {
  const { federation, updated_at, last_read, last_write, consumers, bytes, origin } = table;
  const noLineage = consumers === null && <Absence table={table} of="table_lineage" />;

  return (
    <dl className="summary card">
      <Fact name="Owner">{table.owner ?? <None>None recorded</None>}</Fact>
      <Fact name="Altered">{updated_at ? <When time={updated_at} /> : <NotProvided />}</Fact>
      <Fact name="Last read">
        {last_read ? <When time={last_read} /> : noLineage || <None>None seen</None>}
      </Fact>
      <Fact name="Last written">{last_write && <When time={last_write} />}</Fact>
      <Fact name="Size">{bytes !== null && formatBytes(bytes)}</Fact>
      <Fact name="Consumers">{consumers === null ? noLineage : formatCount(consumers)}</Fact>
      <Fact name="Tags">
        {table.tags.length > 0 ? (
          <TagList tags={table.tags} />
        ) : (
          <Absence table={table} of="table_tags" />
        )}
      </Fact>
      <Fact name="Federated from">
        {federation &&
          `${[federation.platform ?? 'An unknown platform', federation.remote_database].filter(Boolean).join(' ')}, through ${federation.connection}`}
      </Fact>
      <Fact name="Also known as">
        {table.aliases.length > 0 && <TableLinks names={table.aliases} />}
      </Fact>
      <Fact name="Origin">{origin && <Origin origin={origin} />}</Fact>
    </dl>
  );
}

function When({ time }: { time: string }): ReactNode {
  return (
    <time dateTime={time} title={`${formatTime(time)}, ${formatAge(time)}`}>
      {formatDay(time)}
    </time>
  );
}
