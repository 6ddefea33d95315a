import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ExposedColumn, ExposedTable } from '../../server/api-types.js';
import { Badge } from '../components/badge.js';
import { type Columns, DataTable } from '../components/data-table.js';
import { PrincipalLink, PrincipalLinks } from '../components/principal-link.js';
import { TableLink } from '../components/table-link.js';
import { lineageAddress, tableAddress } from '../navigation/addresses.js';
import { inWords } from '../text/format.js';

const MOST_GRANTEES = 8;

const COLUMNS: Columns<ExposedColumn> = {
  column: (each) => (
    <span className="row">
      <code>{each.column}</code>
      <Marks of={each} />
    </span>
  ),
  'tag of its source': ({ tag }) => <code>{tag}</code>,
  from: ({ path }) => <Path steps={path} />,
};

export function ExposedTableEntry({ entry }: { entry: ExposedTable }): ReactNode {
  const { table, owner, summary, columns } = entry;
  const [{ through = [], extra_reader_count } = {}] = columns;

  return (
    <li>
      <div className="exposed-head">
        <div className="row">
          <TableLink name={table} href={tableAddress(table, 'access')} />
          {extra_reader_count === null && <Badge tone="bad">Everyone</Badge>}
          {owner && (
            <span className="small muted">
              Owned by <PrincipalLink name={owner} />
            </span>
          )}
        </div>
        <p>{summary}</p>
        {through.length > 0 && (
          <div className="row small muted">
            Granted to <PrincipalLinks names={through.slice(0, MOST_GRANTEES)} />
          </div>
        )}
      </div>
      <DataTable label={`Columns of ${table}`} rows={columns} columns={COLUMNS} />
    </li>
  );
}

function Marks({
  of: { treatment, lacks, certainty, is_tagged },
}: {
  of: ExposedColumn;
}): ReactNode {
  return (
    <>
      {treatment && <Badge tone="good">{inWords(treatment)}</Badge>}
      {lacks.includes('column_mask') && <Badge tone="bad">Not masked</Badge>}
      {certainty === 'possible' && <Badge tone="warning">Possible</Badge>}
      {is_tagged && <Badge>Tagged</Badge>}
    </>
  );
}

function Path({ steps }: { steps: ExposedColumn['path'] }): ReactNode {
  return (
    <span className="path">
      {steps.slice(0, -1).map(({ table, column }, index) => (
        <span key={`${table} ${column}`}>
          {index > 0 && ' → '}
          <Link href={lineageAddress(table, column)}>
            <span className="muted">{table}.</span>
            <wbr />
            {column}
          </Link>
        </span>
      ))}
      {steps.at(-1)?.via === 'copy' && (
        <span className="small muted"> (copied before lineage)</span>
      )}
    </span>
  );
}
