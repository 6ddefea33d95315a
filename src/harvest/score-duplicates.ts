import { findDuplicates } from '../duplicates/find-duplicates.js';
import { GroupIds } from '../duplicates/group-ids.js';
import type { DuplicateGroup } from '../model/duplicates.js';
import { inheritedGroupIds, putGroups } from '../store/groups.js';
import { before } from '../store/runs.js';
import { closeUnseen } from '../store/versions.js';
import { completePass } from './checkpoint-loop.js';
import type { Step } from './step.js';

export function scoreDuplicates(step: Step): Promise<void> {
  const { view, job } = step;

  return completePass<DuplicateGroup>(
    step,
    { name: 'groups' },
    {
      async *read(after) {
        const ids = await GroupIds.load(before(view), view, await inheritedGroupIds(view));

        yield* findDuplicates(
          { view, settings: job.config.duplicates, ids, breathe: () => step.breathe() },
          after,
        );
      },
      save: putGroups,
      finish: (transaction) => closeUnseen(transaction, { table: 'duplicate_group' }),
    },
  );
}
