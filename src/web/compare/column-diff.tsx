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
  /** A column can be both renamed and of another type. */
  verdicts: Verdict[];
}

type Verdict = keyof typeof TONES;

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
  const rows = rowsOf(comparison.column_diff).sort((x, y) => Number(isSame(x)) - Number(isSame(y)));
  const matching = rows.filter((row) => !onlyDifferences || !isSame(row));

  const tally = Object.keys(TONES).flatMap((verdict) => {
    const count = rows.filter((row) => row.verdicts.some((each) => each === verdict)).length;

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
        textOf={({ a, b, verdicts }) => [a?.name, b?.name, ...verdicts].join(' ')}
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

function isSame({ verdicts }: Row): boolean {
  return verdicts.includes('Same');
}

function verdictCell({ verdicts }: Row): ReactNode {
  return (
    <>
      <div className="row tight">
        {verdicts.map((verdict) => (
          <Badge key={verdict} tone={TONES[verdict]}>
            {verdict}
          </Badge>
        ))}
      </div>
      {verdicts.includes('Guessed match') && (
        <div className="small muted">A guess from their names</div>
      )}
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

  return differences.flatMap(
    ({ column, column_b, status, type_a, type_b, type_match, renamed }): Row[] => {
      const a = { name: column, type: type_a };
      if (column_b === null) return [{ a, verdicts: ['Only in A'] }];

      const b = { name: column_b, type: type_b ?? typesInB.get(column_b) ?? null };
      if (status === 'only_b') return renamed ? [] : [{ b, verdicts: ['Only in B'] }];
      if (renamed === null) return [{ a, b, verdicts: [type_match ? 'Same' : 'Type differs'] }];

      // Only lineage proves a rename: `start_date` and `end_date` have most of their words in common.
      const verdict = renamed.basis === 'lineage' ? 'Renamed' : 'Guessed match';

      return [{ a, b, verdicts: type_match ? [verdict] : [verdict, 'Type differs'] }];
    },
  );
}
