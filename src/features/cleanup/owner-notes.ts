// The plan as Markdown: a note for each owner, that can be sent as it is.

import { groupBy } from '../../model/collections.js';
import { onlyLooksAlike } from '../../model/duplicates.js';
import { markdownText } from '../../text/markdown.js';
import {
  compareText,
  counted,
  formatBytes,
  formatMoney,
  sortedUnique,
} from '../../text/phrases.js';
import type { CleanupItem, CleanupPlan } from './plan.js';
import { describeTotal, totalOf } from './totals.js';

type Job = CleanupPlan['dead_ends']['jobs'][number];

export function ownerNotes(plan: CleanupPlan): string {
  const ownerOf = ({ owner }: CleanupItem | Job): string => owner ?? '';

  const copies = groupBy(plan.copies.filter(isWorthAsking), ownerOf);
  const jobs = groupBy(plan.dead_ends.jobs, ownerOf);

  const notes = [...new Set([...copies.keys(), ...jobs.keys()])]
    .sort(compareText)
    .map((owner) => noteTo(owner, copies.get(owner) ?? [], jobs.get(owner) ?? [], plan));

  return notes.length > 0 ? notes.join('\n') : 'There is nothing to ask of any owner.\n';
}

/** An owner is not troubled with a table that must stay, only looks alike, or is settled. */
function isWorthAsking(copy: CleanupItem): boolean {
  const { verdict, holds, decision } = copy;
  if (decision?.decision === 'approved' && decision.state === 'waiting') return false;

  return (
    verdict === 'no use seen' ||
    (verdict === 'in use' && holds.length === 0 && !onlyLooksAlike(copy))
  );
}

function noteTo(owner: string, copies: CleanupItem[], jobs: Job[], plan: CleanupPlan): string {
  const unread = copies.filter(({ verdict }) => verdict === 'no use seen');
  const inUse = copies.filter(({ verdict }) => verdict === 'in use');
  const total = describeTotal(totalOf(unread, plan));

  const sections = [
    `## ${owner ? `For ${markdownText(owner)}` : 'With no known owner'}\n`,
    unread.length > 0 &&
      `### May these go?\n\nThey are copies that nobody was seen to read: ${total}. Please answer "approved" or "keep" for each.\n\n${copiesTable(unread)}`,
    inUse.length > 0 &&
      `### Could these readers use the original?\n\nThese copies are still read, though their rows came from another table.\n\n${copiesTable(inUse)}`,
    jobs.length > 0 &&
      `### May these stop?\n\n${counted(jobs.length, 'job')} of yours still ${jobs.length === 1 ? 'runs' : 'run'} only for tables that nobody was seen to read.\n\n${jobsTable(jobs)}`,
    `Costs are list prices. ${sortedUnique(plan.sources.flatMap(({ window }) => (window ? `Use was seen from ${window.first_day} to ${window.last_day}.` : []))).join(' ')} A read from before then, or straight from the files, would not have been seen.\n`,
  ];

  return sections.filter(Boolean).join('\n');
}

function copiesTable(copies: CleanupItem[]): string {
  return markdownTable(
    ['Table', 'Size', 'Use instead', 'Why'],
    copies.map(({ table, bytes, keeper, why }) => [
      table,
      bytes === null ? 'unknown' : formatBytes(bytes),
      keeper,
      why,
    ]),
  );
}

function jobsTable(jobs: Job[]): string {
  return markdownTable(
    ['Job', 'A month', 'Why'],
    jobs.map(({ name, id, monthly_cost, why }) => [
      name ?? id,
      monthly_cost === null ? 'unknown' : formatMoney(monthly_cost),
      why,
    ]),
  );
}

function markdownTable(headings: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map(markdownText).join(' | ')} |\n`;

  return `${line(headings)}|${'---|'.repeat(headings.length)}\n${rows.map(line).join('')}`;
}
