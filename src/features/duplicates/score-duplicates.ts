import { completePass, type NamedPass } from '../../engine/checkpoint-loop.js';
import { before, getRun } from '../../engine/runs.js';
import { Spool } from '../../engine/spool.js';
import type { Step } from '../../engine/step.js';
import type { DuplicateGroup, SchemaPair } from '../../model/duplicates.js';
import { closeUnseen } from '../../store/versions.js';
import { outcomesPass } from '../decisions/note-outcomes.js';
import { DuplicateSearch } from './find-duplicates.js';
import { GroupIds } from './group-ids.js';
import { SchemaTally, type TablePairSummary } from './schema-pairs.js';
import type { ScoredLink } from './scorer.js';
import { inheritedGroupIds, putGroups } from './store/groups.js';
import { putSchemaPairs } from './store/schema-pairs.js';

/** The links found in each shard, kept for the grouping pass. */
const LINKS = new Spool<ScoredLink[]>('duplicate links');

/** The pairs in each page of groups, kept for the schema pass because they are quicker to read. */
const PAIRS = new Spool<TablePairSummary[]>('duplicate pairs');

/**
 * The step that finds and stores duplicates. A retry rebuilds the in-memory index, and continues
 * from the last shard that was stored.
 */
export async function scoreDuplicates(step: Step): Promise<void> {
  const configured = step.context.config.duplicates;
  const { threshold = configured.threshold } = (await getRun(step.view)).plan;

  const settings = { ...configured, threshold };
  const search = await DuplicateSearch.prepare(step.view, settings, () => step.yieldIfDue());

  await completePass(step, linkPass(step, search));
  await completePass(step, groupPass(step, search));
  await completePass(step, schemaPass(step, search));
  await completePass(step, outcomesPass(step, search.tables));
}

function linkPass(step: Step, search: DuplicateSearch): NamedPass<[string, ScoredLink[]]> {
  return {
    name: 'links',
    isHousekeeping: true,

    async *read(after) {
      for await (const { items, cursor } of search.links(after)) {
        yield { items: [[cursor.join(), items]], cursor };
      }
    },

    save: (transaction, shards) => LINKS.put(transaction, new Map(shards)),
    finish: (transaction) => step.note(transaction, null, search.notes),
  };
}

function groupPass({ view }: Step, search: DuplicateSearch): NamedPass<DuplicateGroup> {
  return {
    name: 'groups',
    isDerived: true,

    async *read(after) {
      const links = (await LINKS.readAll(view)).flat();
      const ids = await GroupIds.load(before(view), view, await inheritedGroupIds(view));

      yield* search.groups(links, ids, after);
    },

    async save(transaction, groups) {
      const pairs = groups
        .flatMap((group) => group.pairs)
        .map((pair): TablePairSummary => [pair.table_a, pair.table_b, pair.column_similarity]);

      await putGroups(transaction, groups);
      await PAIRS.put(transaction, new Map([[String(groups[0]?.group_id), pairs]]));
    },

    finish: (transaction) => closeUnseen(transaction, { table: 'duplicate_group' }),
  };
}

function schemaPass(step: Step, search: DuplicateSearch): NamedPass<SchemaPair> {
  return {
    name: 'schemas',
    isHousekeeping: true,

    async *read(after) {
      if (after !== undefined) return;

      const tally = new SchemaTally(search.tables);

      for (const pairs of await PAIRS.readAll(step.view)) {
        tally.add(pairs);
        await step.yieldIfDue();
      }

      yield { items: tally.pairs(), cursor: ['all'] };
    },

    save: putSchemaPairs,
    finish: (transaction) => closeUnseen(transaction, { table: 'schema_pair' }),
  };
}
