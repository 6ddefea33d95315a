import { completePass, type NamedPass } from '../../engine/checkpoint-loop.js';
import { before } from '../../engine/runs.js';
import { asPieces, inShards } from '../../engine/shards.js';
import { Spool } from '../../engine/spool.js';
import type { Step } from '../../engine/step.js';
import type { DuplicateGroup, SchemaPair } from '../../model/duplicates.js';
import { closeUnseen } from '../../store/versions.js';
import { outcomesPass } from '../decisions/note-outcomes.js';
import { rangesOfKeys } from '../inventory/key-ranges.js';
import { storeUnreadTables } from '../usage/unread-tables.js';
import type { DuplicateSearch, Share } from './find-duplicates.js';
import { GroupIds } from './group-ids.js';
import { SchemaTally, type TablePairSummary } from './schema-pairs.js';
import type { ScoredLink } from './scorer.js';
import { releaseSearch, withSearch } from './shared-search.js';
import { inheritedGroupIds, putGroups } from './store/groups.js';
import { putSchemaPairs } from './store/schema-pairs.js';

/** The links found in each batch, kept for the grouping pass. */
const LINKS = new Spool<ScoredLink[]>('duplicate links');

/** The pairs in each page of groups, kept for the schema pass because they are quicker to read. */
const PAIRS = new Spool<TablePairSummary[]>('duplicate pairs');

/**
 * The step that finds and stores duplicates. Its shards score the pairs. A retry rebuilds the
 * in-memory index, and continues from the last batch that was stored.
 */
export async function scoreDuplicates(step: Step): Promise<void> {
  const count = (await rangesOfKeys(step)).length;
  const shares = Array.from({ length: count }, (_, index) => ({ index, count }));

  await inShards(step, '', asPieces('links', shares), (share) =>
    withSearch(step, (search) => completePass(step, linkPass(search, share))),
  );

  await withSearch(step, async (search) => {
    await completePass(step, groupPass(step, search));
    await completePass(step, schemaPass(step, search));
    await completePass(step, outcomesPass(step, search.tables));
    await storeUnreadTables(step, search.tables);
  });

  releaseSearch(step.context);
}

function linkPass(
  search: DuplicateSearch,
  share: Share & { name: string },
): NamedPass<[string, ScoredLink[]]> {
  return {
    name: `${share.name} of tables`,
    isHousekeeping: true,

    async *read(after) {
      for await (const { items, cursor } of search.links(share, after)) {
        yield { items: [[cursor.join(), items]], cursor };
      }
    },

    save: (transaction, batches) => LINKS.put(transaction, new Map(batches)),
  };
}

function groupPass(step: Step, search: DuplicateSearch): NamedPass<DuplicateGroup> {
  const { view } = step;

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

    async finish(transaction) {
      await closeUnseen(transaction, { table: 'duplicate_group' });
      await step.note(transaction, null, search.notes);
    },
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
