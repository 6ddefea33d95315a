import { CLEANUP_GRID, cleanupSql } from '../../features/cleanup/cleanup-files.js';
import {
  type CleanupItem,
  type CleanupPlan,
  planCleanup,
} from '../../features/cleanup/cleanup-report.js';
import { groupBy } from '../../model/collections.js';
import { onlyLooksAlike } from '../../model/duplicates.js';
import { counted, formatBytes, formatCount, listedBriefly } from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import { printOne } from '../output/results.js';
import { paragraph, section, textTable } from '../output/text-table.js';
import { blindSpotsText } from '../output/visibility-text.js';
import { type Reading, remarkOnGaps } from '../reading.js';

const HEADINGS: Record<CleanupItem['verdict'], string> = {
  'no use seen': 'No use seen: unread copies, with no hold that could be seen',
  held: 'Held: something says that these must stay',
  unknown: 'Unknown: these only look alike, or their use could not be seen',
  'in use': 'In use: move its readers to the keeper first',
};

const MOST_NAMES = 3;

export async function cleanup({ cli, view, config }: Reading): Promise<void> {
  const plan = await planCleanup(view, config.cleanup);
  const { format } = cli.options;

  // With no run, an empty plan must not read as an all-clear.
  if (view.run === 0 && format === 'table') return;

  await (format === 'sql'
    ? cli.print(cleanupSql(plan))
    : printOne(cli, plan, { ...CLEANUP_GRID, itemText: planText }));

  // These formats have no place for the blind spots, and the plan must not be read without them.
  if (format === 'csv' || format === 'sql') cli.remark(blindSpotsText(plan.sources).trim());
  await remarkOnGaps(cli, view, ['tables', 'table_lineage']);
}

function planText({ copies, sources }: CleanupPlan, width: number | undefined): string {
  if (copies.length === 0) return 'There is no redundant copy to clean up.\n';

  const byVerdict = groupBy(copies, ({ verdict }) => verdict as string);

  const sections = Object.entries(HEADINGS).map(([verdict, heading]) => {
    const alike = byVerdict.get(verdict) ?? [];

    const entries = alike.map((copy) => copyText(copy, width));

    return section(`${heading} (${formatCount(alike.length)})`, entries.join('\n'));
  });

  return [
    `${counted(copies.length, 'table')} may be redundant. lakemap changes none of them.\n`,
    ...sections,
    blindSpotsText(sources),
  ].join('');
}

function copyText(copy: CleanupItem, width: number | undefined): string {
  const some = (names: string[] | null): string => listedBriefly(names ?? [], MOST_NAMES);

  const facts = [
    ['keep', onlyLooksAlike(copy) ? null : copy.keeper],
    ['owner', copy.owner],
    ['size', copy.bytes === null ? null : formatBytes(copy.bytes)],
    ['read by', some(copy.readers)],
    ['feeds', some(copy.downstream)],
    ['wider access', some(copy.extra_readers)],
  ].filter(([, value]) => value);

  return `  ${oneLine(copy.table)}\n${paragraph(copy.why, 4, width)}${textTable(facts, { indent: 4 })}`;
}
