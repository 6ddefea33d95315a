import { isExternalType } from '../../model/table-types.js';
import { dateInWords } from '../../model/time.js';
import { counted, listed, listedBriefly, sortedUnique } from '../../text/phrases.js';
import type { DeadEndJob, DeadEndTable } from './find-dead-ends.js';
import type { JobActivity } from './job-activity.js';

const MOST_NAMES = 3;

/** Says why a job is a dead end, in sentences that its owner can check. */
export function explainDeadEnd(
  { job, tables }: DeadEndJob,
  nameOf: (job: JobActivity) => string,
): string {
  const days = tables.reduce((fewest, { daysSeen }) => Math.min(fewest, daysSeen), Infinity);
  const readers = new Set(tables.flatMap((table) => table.readers));

  const isOwnReader = readers.delete(job);
  const others = inBrief([...readers].map(nameOf));
  const exceptions = [
    tables.some(({ wasCopied }) => wasCopied) && 'to make a one-off copy',
    isOwnReader && `by this ${job.kind} itself`,
    readers.size > 0 && `by ${others}, whose output nobody reads either`,
  ].filter((exception) => exception !== false);

  const external = tables.filter(({ type }) => isExternalType(type));
  const subject = tables.length === 1 ? 'That table has not' : 'None of them has';
  const except = exceptions.length > 0 ? `, except ${listed(exceptions)}` : '';

  return [
    `It was seen to write only ${namesOf(tables)}, last on ${dateInWords(job.lastWrite)}.`,
    `${subject} been read in ${counted(days, 'day')}${except}.`,
    ...(external.length > 0
      ? [`Check that nothing outside Databricks reads the files of ${namesOf(external)}.`]
      : []),
  ].join(' ');
}

function namesOf(tables: DeadEndTable[]): string {
  return inBrief(tables.map(({ name }) => name));
}

function inBrief(names: string[]): string {
  const sorted = sortedUnique(names);

  return sorted.length > MOST_NAMES ? listedBriefly(sorted, MOST_NAMES) : listed(sorted);
}
