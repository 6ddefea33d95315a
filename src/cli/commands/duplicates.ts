import { DuplicateSearch } from '../../features/duplicates/find-duplicates.js';
import { GroupIds } from '../../features/duplicates/group-ids.js';
import { listReviewedGroups, membersOf } from '../../features/duplicates/group-report.js';
import { listGroups } from '../../features/duplicates/store/groups.js';
import {
  type DuplicateGroup,
  type DuplicateSettings,
  isHiddenByDefault,
  type ReviewedGroup,
  type ScorerName,
} from '../../model/duplicates.js';
import { describeNote } from '../../model/notes.js';
import type { View } from '../../store/schema.js';
import { fieldGrid, type Grid } from '../../text/grid.js';
import { counted } from '../../text/phrases.js';
import type { Invocation } from '../invocation.js';
import { detailedGroupText, groupsText } from '../output/groups-text.js';
import { printList } from '../output/results.js';
import { type Reading, remarkOnGaps } from '../reading.js';

export interface DuplicatesOptions {
  all?: boolean;
  details?: boolean;
  scorer?: ScorerName;
  threshold?: number;
}

const GRID: Grid<ReviewedGroup> = fieldGrid(
  ['group_id', 'label', 'table', 'is_gold_standard', 'gold_score', 'best_score', 'tags', 'role'],
  (group) =>
    membersOf(group).map((member) => ({
      ...group,
      ...member,
      is_gold_standard: member.role === 'keep',
      best_score: member.match?.composite_score,
      tags: group.tags.join(' '),
    })),
);

export async function duplicates(
  { cli, view, settings: { duplicates: usual } }: Reading,
  { all, details, scorer, threshold }: DuplicatesOptions,
): Promise<void> {
  const settings = {
    ...usual,
    scorer: scorer ?? usual.scorer,
    threshold: threshold ?? usual.threshold,
  };
  const groups =
    scorer === undefined && threshold === undefined
      ? listGroups(view)
      : scoreAfresh(cli, view, settings);

  const hidden = { byDesign: 0, dismissed: 0 };

  const isShown = (group: ReviewedGroup): boolean => {
    const reason = group.dismissal ? 'dismissed' : isHiddenByDefault(group) && 'byDesign';
    if (reason) hidden[reason] += 1;

    return !reason;
  };

  async function* shown(): AsyncGenerator<ReviewedGroup[]> {
    for await (const page of listReviewedGroups(view, groups))
      yield all ? page : page.filter(isShown);
  }

  const layout = details ? { itemText: detailedGroupText } : { text: groupsText };
  const count = await printList(cli, shown(), { ...GRID, ...layout });
  const hasGaps = await remarkOnGaps(cli, view, ['tables', 'table_lineage']);

  const left = [
    hidden.byDesign > 0 &&
      `${counted(hidden.byDesign, 'group')} of tables that are alike by design`,
    hidden.dismissed > 0 && counted(hidden.dismissed, 'dismissed group'),
  ].filter(Boolean);

  if (left.length > 0) cli.remark(`Hid ${left.join(', and ')}. --all shows them.`);
  else if (count === 0 && view.run > 0 && !hasGaps) cli.remark('No duplicates were found.');
}

/** Stores nothing. A group that the last run also found keeps the id that it has in that run. */
async function* scoreAfresh(
  cli: Invocation,
  view: View,
  settings: DuplicateSettings,
): AsyncGenerator<DuplicateGroup[]> {
  const search = await DuplicateSearch.prepare(view, settings, async () => {});
  for (const note of search.notes) cli.remark(`Warning: ${describeNote(note)}`);

  yield* search.run(await GroupIds.load(view, view, []));
}
