import { Dismissals } from '../../features/duplicates/dismissals.js';
import {
  DEFAULT_SCHEMA_THRESHOLD,
  groupSchemas,
  type SchemaGroup,
} from '../../features/duplicates/schema-groups.js';
import { LOWEST_SCHEMA_THRESHOLD } from '../../features/duplicates/schema-pairs.js';
import { listSchemaPairs } from '../../features/duplicates/store/schema-pairs.js';
import { LakemapError } from '../../model/errors.js';
import { counted, listedBriefly } from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import type { ExitCode } from '../exit-codes.js';
import type { Invocation } from '../invocation.js';
import { type Presentation, printList } from '../output/results.js';
import { textTable } from '../output/text-table.js';
import { readStore, remarkOnGaps } from '../reading.js';

const MOST_NAMES = 3;
const MOST_PAIRS = 10;

const PRESENTATION: Presentation<SchemaGroup> = {
  headings: [
    'label',
    'schema_a',
    'schema_b',
    'table_similarity',
    'column_similarity',
    'only_a',
    'only_b',
  ],
  rows: ({ label, pairs }) =>
    pairs.map((pair) => [
      label,
      pair.schema_a,
      pair.schema_b,
      pair.table_similarity,
      pair.column_similarity,
      pair.only_a.join('; '),
      pair.only_b.join('; '),
    ]),
  text: (groups, width) => groups.map((group) => groupText(group, width)).join('\n'),
};

export function duplicateSchemas(
  cli: Invocation,
  { all, threshold = DEFAULT_SCHEMA_THRESHOLD }: { all?: boolean; threshold?: number },
): Promise<ExitCode> {
  if (threshold < LOWEST_SCHEMA_THRESHOLD) {
    throw new LakemapError(
      'usage',
      `With --schemas, give a threshold from ${LOWEST_SCHEMA_THRESHOLD} to 1.`,
    );
  }

  return readStore(cli, async (view) => {
    const groups = groupSchemas(
      await listSchemaPairs(view, threshold),
      await Dismissals.load(view.db),
    );
    const shown = groups.filter(({ tags, dismissal }) => all || (tags.length === 0 && !dismissal));

    await printList(cli, [shown], PRESENTATION);
    const hasGaps = await remarkOnGaps(cli, view, ['tables']);

    if (shown.length < groups.length) {
      const hidden = counted(groups.length - shown.length, 'group');

      cli.remark(`Hid ${hidden}, dismissed or alike by design. --all shows them.`);
    } else if (groups.length === 0 && view.run > 0 && !hasGaps) {
      cli.remark('No schema duplicates another.');
    }
  });
}

function groupText(
  { label, tags, dismissal, pairs }: SchemaGroup,
  width: number | undefined,
): string {
  const marks = [...tags, ...(dismissal ? [`dismissed: ${dismissal.rationale}`] : [])];

  const rows = pairs
    .slice(0, MOST_PAIRS)
    .map(({ schema_a, schema_b, table_similarity, only_a, only_b }) => [
      schema_a,
      schema_b,
      `${Math.round(100 * table_similarity)}% of their tables`,
      only_a.length + only_b.length > 0
        ? `but not ${listedBriefly([...only_a, ...only_b], MOST_NAMES)}`
        : '',
    ]);

  const heading = marks.length > 0 ? `${label} (${marks.join(', ')})` : label;
  const more = pairs.length - rows.length;

  return [
    `${oneLine(heading)}\n`,
    textTable(rows, { indent: 2, width }),
    more > 0 ? `  and ${counted(more, 'more pair')}, in --format json\n` : '',
  ].join('');
}
