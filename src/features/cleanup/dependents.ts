import { appendTo } from '../../model/collections.js';
import type { Consumer } from '../../model/consumers.js';
import type { Hold } from '../../model/duplicates.js';
import { fullName, keyOf, parseTableName, type TableName } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { listedBriefly, sortedUnique } from '../../text/phrases.js';
import { readJobTriggers } from '../consumers/job-triggers.js';
import { readConsumerNames } from '../consumers/names.js';
import { readShares } from '../inventory/shares.js';
import { listRecords } from '../inventory/store/records.js';
import type { Candidate } from './candidates.js';

const MOST_NAMES = 3;

/** Loads what depends on tables without reading them. The result gives one table's holds. */
export async function loadDependents(view: View): Promise<(candidate: Candidate) => Hold[]> {
  const sharesOf = await readShares(view);
  const children = await readForeignKeys(view);
  const triggers = await readJobTriggers(view);

  const names = await readConsumerNames(view, [...triggers.values()].flat());
  const nameOf = (job: Consumer): string => names.detailsOf(job).name ?? job.id;

  return ({ keys, outflows, sharesStorageWith }) => {
    const tables = keys.flatMap((key): TableName | [] => parseTableName(key) ?? []);
    const views = outflows.filter(({ kind }) => kind === 'VIEW').map(({ target }) => target.name);

    return [
      ...hold('view', 'A view is defined over it', views),
      ...hold(
        'job',
        'A Glue job is defined over it',
        outflows.flatMap(({ jobs = [] }) => jobs),
      ),
      ...hold(
        'foreign_key',
        'A foreign key of another table points at it',
        keys.flatMap((key) => children.get(key) ?? []),
      ),
      ...hold('share', 'It is in a share', tables.flatMap(sharesOf)),
      ...hold(
        'job_trigger',
        'An update of it starts a job',
        keys.flatMap((key) => triggers.get(key) ?? []).map(nameOf),
      ),
      ...hold('files', 'Another table has some of the same files', sharesStorageWith),
    ];
  };
}

function hold(kind: Hold['kind'], text: string, names: string[]): Hold[] {
  const message = `${text}: ${listedBriefly(sortedUnique(names), MOST_NAMES)}.`;

  return names.length > 0 ? [{ kind, message }] : [];
}

/** The tables whose foreign keys point at each table, by its key. */
async function readForeignKeys(view: View): Promise<Map<string, string[]>> {
  const children = new Map<string, string[]>();

  for await (const { items } of listRecords(view, { kind: 'keys' })) {
    for (const { key, name, content } of items) {
      for (const { parent } of content.foreignKeys) {
        if (parent && keyOf(parent.table) !== key)
          appendTo(children, keyOf(parent.table), fullName(name));
      }
    }

    await takeTurn();
  }

  return children;
}
