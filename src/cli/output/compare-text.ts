import { compact } from 'es-toolkit/array';
import type { ColumnDifference } from '../../features/duplicates/compare/columns.js';
import type { Comparison } from '../../features/duplicates/compare/compare-report.js';
import type { LineageComparison } from '../../features/duplicates/compare/lineage.js';
import type { Cell } from '../../text/grid.js';
import { listedBriefly } from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import { bullets, indented, section, sectionTable, shortTime, textTable } from './text-table.js';

const RENAME_LABELS = {
  name: 'a guess, from alike names',
  words: 'a guess, from shared words',
  lineage: 'renamed, by lineage',
};
const MOST_NAMES = 5;

export function comparisonText(comparison: Comparison, width: number | undefined): string {
  const { table_a, table_b, column_diff, lineage, access_is_complete, access_caveats } = comparison;
  if (comparison.is_same_table)
    return `A and B are the same table, ${oneLine(table_a.full_name)}.\n`;

  const sides = Object.entries({ A: table_a, B: table_b }).map(([letter, side]) => [
    letter,
    side.full_name,
    side.table_type,
    side.owner,
    shortTime(side.updated_at),
    side.columns_known ? '' : 'columns unknown',
  ]);

  const mappings = lineage.column_mappings.map((each) => [
    `${each.source_table}.${each.source_col}`,
    `-> ${each.target_table}.${each.target_col}`,
  ]);

  return [
    textTable(sides, { width }),
    section('Likeness', bullets(likeness(comparison))),
    section('Columns', sectionTable(columnRows(column_diff), ['a', 'type', 'b', 'type', ''])),
    section(
      access_is_complete ? 'Access' : 'Access (possibly incomplete)',
      sectionTable(accessRows(comparison), ['principal', 'a', 'b', '']) + bullets(access_caveats),
    ),
    section('Lineage', bullets([...flowFacts(comparison), ...lineageFacts(lineage)])),
    section('Column mappings', textTable(mappings, { indent: 2 })),
    section('SQL', lineage.direct_flow?.sql ? indented(lineage.direct_flow.sql) : ''),
  ].join('');
}

function likeness({ are_aliases, duplicates }: Comparison): string[] {
  if (are_aliases) return ['They are aliases: two names for the same data.'];
  if (duplicates === null) return ['The last run did not put them in one group.'];

  const { group_id, gold_standard, pair } = duplicates;
  const score = pair ? `, with a score of ${pair.composite_score.toFixed(2)}` : '';

  return [
    `They are in group #${group_id}${score}. Its gold standard is ${oneLine(gold_standard)}.`,
    ...(pair?.reasons ?? []),
  ];
}

function columnRows(differences: ColumnDifference[]): Cell[][] {
  const byName = new Map(differences.map((each) => [each.column, each]));

  return differences.flatMap(
    ({ column, column_b, status, type_a, type_b, type_match, renamed }) => {
      if (status === 'only_b') return renamed ? [] : [['', '', column, type_b, 'only in B']];
      if (column_b === null) return [[column, type_a, '', '', 'only in A']];

      const notes = compact([
        renamed && RENAME_LABELS[renamed.basis],
        !type_match && 'types differ',
      ]);

      return [[column, type_a, column_b, type_b ?? byName.get(column_b)?.type_b, notes.join('; ')]];
    },
  );
}

function accessRows({ permissions_diff }: Comparison): Cell[][] {
  return permissions_diff.map(({ principal, access_a, access_b, match }) => {
    const [a, b] = [access_a, access_b].map((access) => access.join(', ') || 'none');

    return [
      principal,
      a,
      b,
      a !== b ? 'differs' : match ? '' : 'same access, different privileges',
    ];
  });
}

function flowFacts({ are_aliases, lineage }: Comparison): string[] {
  const { direct_flow, indirect_flow, feed_each_other } = lineage;
  if (are_aliases) return [];

  const isFromA = (direct_flow ?? indirect_flow)?.direction === 'a_to_b';
  const [from, to] = isFromA ? ['A', 'B'] : ['B', 'A'];

  const through = direct_flow
    ? [...direct_flow.entity_types.map((type) => `a ${type.toLowerCase()}`), ...direct_flow.jobs]
    : indirect_flow?.path.slice(1, -1);

  if (through === undefined) return ['Neither was seen to feed the other.'];

  return [
    `${from} feeds ${to}${through.length > 0 ? `, through ${through.join(', ')}` : ''}.`,
    ...(feed_each_other ? [`${to} also feeds ${from}.`] : []),
  ];
}

function lineageFacts(lineage: LineageComparison): string[] {
  const { consumer_counts } = lineage;
  const list = (what: string, names: string[]): string[] =>
    names.length === 0 ? [] : [`${what}: ${listedBriefly(names, MOST_NAMES)}.`];

  return [
    ...list('Both are fed by', lineage.shared_upstream),
    ...list(
      'Both descend from',
      // Direct parents of both tables are already listed above.
      lineage.shared_ancestors
        .filter((each) => each.depth_a + each.depth_b > 2)
        .map(({ name }) => name),
    ),
    ...list('A feeds', lineage.downstream_a),
    ...list('B feeds', lineage.downstream_b),
    `Consumers seen: ${consumer_counts.a} of A, and ${consumer_counts.b} of B.`,
  ];
}
