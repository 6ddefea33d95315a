// biome-ignore-all lint/suspicious/noArrayIndexKey: rows and cells have no key but their position.

import type { ReactNode } from 'react';
import type { Sample } from '../../server/api-types.js';
import { Card } from '../components/card.js';
import { Button } from '../components/controls.js';
import { Table } from '../components/data-table.js';
import { Empty, Failure, Loading } from '../components/states.js';
import { useApi } from '../data/queries.js';

/** Reads only on a click, since it runs a query at the source. */
export function SampleRows({ name }: { name: string }): ReactNode {
  const query = useApi<Sample>('/sample', { name }, { enabled: false, gcTime: 0 });
  const { data, error, isFetching, refetch } = query;

  return (
    <Card title={`Sample of ${name}`} flush>
      {isFetching ? (
        <Loading />
      ) : error ? (
        <Failure error={error} retry={refetch} />
      ) : data ? (
        <Rows name={name} sample={data} />
      ) : (
        <Empty title="Rows are read from the source">
          <p>They are read with lakemap’s identity, not yours.</p>
          <Button onClick={() => refetch()}>Read sample rows</Button>
        </Empty>
      )}
    </Card>
  );
}

function Rows({ name, sample }: { name: string; sample: Sample }): ReactNode {
  if (sample.rows.length === 0) return <Empty title="The table has no rows" />;

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <div className="scrolls" tabIndex={0}>
      <Table label={`Sample of ${name}`} headings={sample.columns.map(({ name }) => name)}>
        {sample.rows.map((row, index) => (
          <tr key={index}>
            {row.map((cell, place) => (
              <td key={place}>{cell ?? <i className="muted">null</i>}</td>
            ))}
          </tr>
        ))}
      </Table>
    </div>
  );
}
