import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Comparison } from '../../server/api-types.js';
import { Badge, GoldBadge, None, Unknown } from '../components/badge.js';
import { BlindSpots } from '../components/blind-spots.js';
import { Card } from '../components/card.js';
import { Button, ButtonLink } from '../components/controls.js';
import { Fact } from '../components/facts.js';
import { Icon } from '../components/icon.js';
import { Notice } from '../components/notice.js';
import { Page } from '../components/page.js';
import { EmptyCard, Loaded } from '../components/states.js';
import { TableLink } from '../components/table-link.js';
import { useApi, useSettings } from '../data/queries.js';
import { useAddress } from '../navigation/addresses.js';
import { TablePicker } from '../search/table-picker.js';
import { SampleRows } from '../table/sample-rows.js';
import { formatCount, formatPercent, formatTime, inWords } from '../text/format.js';
import { AccessDiff } from './access-diff.js';
import { ColumnDiff } from './column-diff.js';
import { LineagePanel } from './lineage-panel.js';

export function ComparePage(): ReactNode {
  const address = useAddress();
  const [a, b] = [address.get('a'), address.get('b')];
  const query = useApi<Comparison>('/comparison', { a, b }, { enabled: Boolean(a && b) });

  return (
    <Page
      title="Compare"
      documentTitle={a && b ? `Compare ${a} with ${b}` : 'Compare'}
      lead="The columns, access and lineage of any two tables, side by side."
    >
      <div className="pickers">
        <TablePicker label="Table A" value={a} onPick={(name) => address.change({ a: name })} />
        <Button
          aria-label="Swap the tables"
          title="Swap the tables"
          onClick={() => address.change({ a: b, b: a })}
        >
          <Icon name="compare" />
        </Button>
        <TablePicker label="Table B" value={b} onPick={(name) => address.change({ b: name })} />
      </div>
      {a && b ? (
        <Loaded query={query}>{(comparison) => <Result comparison={comparison} />}</Loaded>
      ) : (
        <EmptyCard title={a || b ? 'Choose the other table' : 'Choose two tables'} icon="compare">
          They can be in any catalogs. You can also start from a{' '}
          <Link href="/duplicates">group of duplicates</Link>.
        </EmptyCard>
      )}
    </Page>
  );
}

function Result({ comparison }: { comparison: Comparison }): ReactNode {
  const { table_a, table_b, duplicates } = comparison;
  const hasSamples = useSettings()?.sample_rows;

  if (comparison.is_same_table)
    return (
      <EmptyCard title="A and B are the same table" icon="compare">
        Choose another for one of them, or open <TableLink name={table_a.full_name} />.
      </EmptyCard>
    );

  return (
    <>
      {comparison.are_aliases && (
        <Notice tone="accent" title="These are two names for the same data" />
      )}
      {duplicates && (
        <Notice
          tone="accent"
          title={
            duplicates.pair
              ? `These are duplicates, with a match of ${formatPercent(duplicates.pair.composite_score)}`
              : 'These are in one group of duplicates'
          }
          action={<ButtonLink href={`/duplicates/${duplicates.group_id}`} text="See the group" />}
        >
          {duplicates.pair?.reasons.join(' ')}
        </Notice>
      )}
      <div className="two-columns">
        <Side letter="A" table={table_a} gold={duplicates?.gold_standard} />
        <Side letter="B" table={table_b} gold={duplicates?.gold_standard} />
      </div>
      <ColumnDiff comparison={comparison} />
      <AccessDiff comparison={comparison} />
      {comparison.access_is_complete && <BlindSpots items={comparison.access_caveats} />}
      <LineagePanel comparison={comparison} />
      {hasSamples &&
        [table_a.full_name, table_b.full_name].map((name) => <SampleRows key={name} name={name} />)}
    </>
  );
}

interface SideProps {
  letter: string;
  table: Comparison['table_a'];
  gold: string | undefined;
}

function Side({ letter, table, gold }: SideProps): ReactNode {
  return (
    <Card
      title={
        <>
          <Badge tone="accent">{letter}</Badge> <TableLink name={table.full_name} />
        </>
      }
      aside={gold === table.full_name && <GoldBadge />}
    >
      <dl className="facts">
        <Fact name="Type">{inWords(table.table_type)}</Fact>
        <Fact name="Columns">
          {table.columns_known ? formatCount(table.column_count) : <Unknown>Unknown</Unknown>}
        </Fact>
        <Fact name="Owner">{table.owner ?? <None>None recorded</None>}</Fact>
        <Fact name="Altered">
          {table.updated_at ? formatTime(table.updated_at) : <None>Not recorded</None>}
        </Fact>
        <Fact name="Comment">{table.comment ?? <None />}</Fact>
      </dl>
    </Card>
  );
}
