import {
  DEFAULT_SCHEMA_THRESHOLD,
  isShownByDefault,
  reportSchemaGroups,
  type SchemaGroup,
} from '../../features/duplicates/schema-groups.js';
import { LOWEST_SCHEMA_THRESHOLD } from '../../features/duplicates/schema-pairs.js';
import { LakemapError } from '../../model/errors.js';
import { fieldGrid } from '../../text/grid.js';
import { counted, listedBriefly } from '../../text/phrases.js';
import type { Invocation } from '../invocation.js';
import { groupHeading } from '../output/groups-text.js';
import { type Presentation, printList } from '../output/results.js';
import { textTable } from '../output/text-table.js';
import { readStore, remarkOnGaps } from '../reading.js';

const MOST_NAMES = 3;
const MOST_PAIRS = 10;

const PRESENTATION: Presentation<SchemaGroup> = {
  ...fieldGrid(
    ['label', 'schema_a', 'schema_b', 'table_similarity', 'column_similarity', 'only_a', 'only_b'],
    ({ label, pairs }) => pairs.map((pair) => ({ label, ...pair })),
  ),
  itemText: groupText,
};

export function duplicateSchemas(
  cli: Invocation,
  { all, threshold = DEFAULT_SCHEMA_THRESHOLD }: { all?: boolean; threshold?: number },
): Promise<void> {
  if (threshold < LOWEST_SCHEMA_THRESHOLD) {
    throw new LakemapError(
      'usage',
      `With --schemas, give a threshold from ${LOWEST_SCHEMA_THRESHOLD} to 1.`,
    );
  }

  return readStore(cli, async ({ view }) => {
    const groups = await reportSchemaGroups(view, threshold);
    const shown = all ? groups : groups.filter(isShownByDefault);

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

  const more = pairs.length - rows.length;

  return [
    groupHeading(label, tags, dismissal, width),
    textTable(rows, { indent: 2, width }),
    more > 0 ? `  and ${counted(more, 'more pair')}, in --format json\n` : '',
  ].join('');
}
