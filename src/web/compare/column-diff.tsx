import { lowerFirst } from 'es-toolkit/string';
import type { ReactNode } from 'react';
import type { Comparison } from '../../server/api-types.js';
import { Badge, None } from '../components/badge.js';
import { Card } from '../components/card.js';
import { Checkbox } from '../components/controls.js';
import { DataTable } from '../components/data-table.js';
import { LongList } from '../components/long-list.js';
import { Notice } from '../components/notice.js';
import { useAddress } from '../navigation/addresses.js';

type Difference = Comparison['column_diff'][number];

interface Side {
  name: string;
  type: string | null;
}

interface Row {
  a?: Side;
  b?: Side;
  verdict: keyof typeof TONES;
}

const FIRST_SHOWN = 15;

const TONES = {
  Same: 'plain',
  Renamed: 'accent',
  'Guessed match': 'warning',
  'Type differs': 'bad',
  'Only in A': 'warning',
  'Only in B': 'warning',
} as const;

export function ColumnDiff({ comparison }: { comparison: Comparison }): ReactNode {
  const address = useAddress();
  const onlyDifferences = address.get('only') === 'differences';

  if (!comparison.table_a.columns_known || !comparison.table_b.columns_known)
    return (
      <Notice tone="warning" title="The columns cannot be compared">
        The source lists no columns for at least one of these tables.
      </Notice>
    );

  // Differences come first, so that a wide table does not bury them.
  const rows = rowsOf(comparison.column_diff).sort(
    (x, y) => Number(x.verdict === 'Same') - Number(y.verdict === 'Same'),
  );
  const matching = rows.filter(({ verdict }) => !onlyDifferences || verdict !== 'Same');

  const tally = Object.keys(TONES).flatMap((verdict) => {
    const count = rows.filter((row) => row.verdict === verdict).length;

    const words = verdict === 'Guessed match' ? 'matched by a guess' : lowerFirst(verdict);

    return count > 0 ? `${count} ${words}` : [];
  });

  return (
    <Card
      title="Columns"
      flush
      aside={
        <>
          {tally.join(' · ')}
          <Checkbox
            label="Only differences"
            isChecked={onlyDifferences}
            onChange={(isOn) =>
              address.change({ only: isOn ? 'differences' : undefined }, { replace: true })
            }
          />
        </>
      }
    >
      <LongList
        items={matching}
        noun="column"
        first={FIRST_SHOWN}
        textOf={({ a, b, verdict }) => [a?.name, b?.name, verdict].join(' ')}
      >
        {(shown) => (
          <DataTable
            label="Columns compared"
            className="sides"
            empty="The columns are the same"
            rows={shown}
            columns={{
              verdict: verdictCell,
              'in A': ({ a }) => sideCell(a),
              'in B': ({ b }) => sideCell(b),
            }}
          />
        )}
      </LongList>
    </Card>
  );
}

function verdictCell({ a, b, verdict }: Row): ReactNode {
  const isPaired = verdict === 'Renamed' || verdict === 'Guessed match';

  return (
    <>
      <Badge tone={TONES[verdict]}>{verdict}</Badge>{' '}
      {isPaired && a?.type !== b?.type && <Badge tone="bad">Type differs</Badge>}
      {verdict === 'Guessed match' && <div className="small muted">A guess from their names</div>}
    </>
  );
}

function sideCell(side: Side | undefined): ReactNode {
  if (side === undefined) return <None>–</None>;

  return (
    <code>
      <span className="strong">{side.name}</span> <span className="muted">{side.type}</span>
    </code>
  );
}

/** A renamed column is reported once for each table, and shown as one row. */
function rowsOf(differences: Difference[]): Row[] {
  const typesInB = new Map(differences.map(({ column, type_b }) => [column, type_b]));

  return differences.flatMap(({ column, status, type_a, type_b, type_match, renamed }): Row[] => {
    const a = { name: column, type: type_a };
    const b = { name: column, type: type_b };

    if (status === 'shared')
      return [{ a, b, verdict: type_match === false ? 'Type differs' : 'Same' }];
    if (status === 'only_b') return renamed ? [] : [{ b, verdict: 'Only in B' }];
    if (renamed === null) return [{ a, verdict: 'Only in A' }];

    const type = typesInB.get(renamed.column) ?? null;

    // Only lineage proves a rename: `start_date` and `end_date` have most of their words in common.
    const verdict = renamed.basis === 'lineage' ? 'Renamed' : 'Guessed match';

    return [{ a, b: { name: renamed.column, type }, verdict }];
  });
}
