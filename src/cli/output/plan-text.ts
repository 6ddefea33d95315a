import type { CleanupItem, CleanupPlan, Verdict } from '../../features/cleanup/plan.js';
import { describeTotal } from '../../features/cleanup/totals.js';
import { groupBy } from '../../model/collections.js';
import { onlyLooksAlike } from '../../model/duplicates.js';
import {
  counted,
  formatBytes,
  formatCount,
  formatMoney,
  listedBriefly,
} from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import { bullets, paragraph, section, textTable } from './text-table.js';
import { blindSpotsText } from './visibility-text.js';

const HEADINGS: Record<Verdict, string> = {
  'no use seen': 'No use seen: unread copies, with no hold that could be seen',
  held: 'Held: something says that these must stay',
  unknown: 'Unknown: these only look alike, or their use could not be seen',
  'in use': 'In use: move its readers to the keeper first',
};

const MOST_NAMES = 3;

export function planText(plan: CleanupPlan, width: number | undefined): string {
  const byVerdict = groupBy(plan.copies, ({ verdict }) => verdict as string);

  const sections = Object.entries(HEADINGS).map(([verdict, heading]) => {
    const entries = (byVerdict.get(verdict) ?? []).map((copy) => copyText(copy, width));

    return section(`${heading} (${formatCount(entries.length)})`, entries.join('\n'));
  });

  return [
    summaryText(plan),
    ...sections,
    deadEndsText(plan, width),
    blindSpotsText(plan.sources),
  ].join('');
}

function summaryText({ copies, totals, saved, price_per_tib_month }: CleanupPlan): string {
  const rows = [...Object.entries(totals), ['saved so far', saved] as const]
    .filter(([, { tables }]) => tables > 0)
    .map(([name, total]) => [name, describeTotal(total)]);

  const headline =
    copies.length === 0
      ? 'There is no redundant copy to clean up.\n'
      : `${counted(copies.length, 'table')} may be redundant. lakemap changes none of them.\n`;
  const price = `  Sizes are what a DROP would free, at a list price of ${formatMoney(price_per_tib_month)} a TiB.\n`;

  return rows.length === 0 ? headline : headline + textTable(rows, { indent: 2 }) + price;
}

function copyText(copy: CleanupItem, width: number | undefined): string {
  const some = (names: string[] | null): string => listedBriefly(names ?? [], MOST_NAMES);
  const { decision } = copy;

  const facts = [
    ['keep', onlyLooksAlike(copy) ? null : copy.keeper],
    ['owner', copy.owner],
    ['size', sizeText(copy)],
    [
      'decision',
      decision && `${decision.decision} on ${decision.decided_at.slice(0, 10)}, ${decision.state}`,
    ],
    ['read by', some(copy.readers)],
    ['feeds', some(copy.downstream)],
    ['wider access', some(copy.extra_readers)],
  ].filter(([, value]) => value);

  return `  ${oneLine(copy.table)}\n${paragraph(copy.why, 4, width)}${textTable(facts, { indent: 4 })}`;
}

function sizeText({ bytes, freed_bytes, monthly_cost }: CleanupItem): string | null {
  if (freed_bytes === 0)
    return `${bytes ? `${formatBytes(bytes)}, but ` : ''}dropping it frees nothing`;

  return bytes === null ? null : `${formatBytes(bytes)}, ${formatMoney(monthly_cost ?? 0)} a month`;
}

function deadEndsText(
  { dead_ends: { jobs, blind_spots } }: CleanupPlan,
  width: number | undefined,
): string {
  const entries = jobs.map(({ kind, id, name, owner, url, monthly_cost, why }) => {
    const facts = [
      ['owner', owner],
      ['cost', monthly_cost === null ? 'unknown' : `${formatMoney(monthly_cost)} a month`],
      ['link', url],
    ].filter(([, value]) => value);

    return `  ${kind} ${oneLine(name ?? id)}\n${paragraph(why, 4, width)}${textTable(facts, { indent: 4 })}`;
  });

  const heading = `Dead ends: these run only for tables that nobody reads (${formatCount(jobs.length)})`;

  return jobs.length === 0 ? '' : section(heading, [...entries, bullets(blind_spots)].join('\n'));
}
