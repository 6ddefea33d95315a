import { Dismissals, type ReviewedGroup } from '../../features/duplicates/dismissals.js';
import { DuplicateSearch } from '../../features/duplicates/find-duplicates.js';
import { GroupIds } from '../../features/duplicates/group-ids.js';
import { listGroups } from '../../features/duplicates/store/groups.js';
import {
  type DuplicateGroup,
  type DuplicateSettings,
  isHiddenByDefault,
  type ScorerName,
} from '../../model/duplicates.js';
import { describeNote } from '../../model/notes.js';
import type { View } from '../../store/schema.js';
import { counted } from '../../text/phrases.js';
import type { ExitCode } from '../exit-codes.js';
import type { Invocation } from '../invocation.js';
import { bestScore, detailedGroupsText, groupsText, roleOf } from '../output/groups-text.js';
import { type Presentation, printList } from '../output/results.js';
import { readStore, remarkOnGaps } from '../reading.js';

export interface DuplicatesOptions {
  all?: boolean;
  details?: boolean;
  scorer?: ScorerName;
  threshold?: number;
}

const PRESENTATION: Presentation<ReviewedGroup> = {
  headings: [
    'group_id',
    'label',
    'table',
    'is_gold_standard',
    'gold_score',
    'best_score',
    'tags',
    'role',
  ],
  rows: (group) =>
    group.tables.map((table) => [
      group.group_id,
      group.label,
      table,
      table === group.gold_standard,
      group.gold_scores[table],
      bestScore(group, table),
      group.tags.join(' '),
      roleOf(group, table),
    ]),
  text: groupsText,
};

export function duplicates(
  cli: Invocation,
  { all, details, scorer, threshold }: DuplicatesOptions,
): Promise<ExitCode> {
  return readStore(cli, async (view, { duplicates: configured }) => {
    const settings = {
      ...configured,
      scorer: scorer ?? configured.scorer,
      threshold: threshold ?? configured.threshold,
    };
    const groups =
      scorer === undefined && threshold === undefined
        ? listGroups(view)
        : scoreAfresh(cli, view, settings);

    const dismissals = await Dismissals.load(view.db);
    const hidden = { byDesign: 0, dismissed: 0 };

    const isShown = (group: ReviewedGroup): boolean => {
      const reason = group.dismissal ? 'dismissed' : isHiddenByDefault(group) && 'byDesign';
      if (reason) hidden[reason] += 1;

      return !reason;
    };

    async function* shown(): AsyncGenerator<ReviewedGroup[]> {
      for await (const page of groups) {
        yield page
          .map((group) => dismissals.review(group))
          .filter((group) => all || isShown(group));
      }
    }

    const count = await printList(
      cli,
      shown(),
      details ? { ...PRESENTATION, text: detailedGroupsText } : PRESENTATION,
    );
    const hasGaps = await remarkOnGaps(cli, view, ['tables', 'table_lineage']);

    const left = [
      hidden.byDesign > 0 &&
        `${counted(hidden.byDesign, 'group')} of tables that are alike by design`,
      hidden.dismissed > 0 && counted(hidden.dismissed, 'dismissed group'),
    ].filter(Boolean);

    if (left.length > 0) cli.remark(`Hid ${left.join(', and ')}. --all shows them.`);
    else if (count === 0 && view.run > 0 && !hasGaps) cli.remark('No duplicates were found.');
  });
}

/** Nothing is stored. A group that was also found by the last run has the id that it has there. */
async function* scoreAfresh(
  cli: Invocation,
  view: View,
  settings: DuplicateSettings,
): AsyncGenerator<DuplicateGroup[]> {
  const search = await DuplicateSearch.prepare(view, settings, async () => {});
  for (const note of search.notes) cli.remark(`Warning: ${describeNote(note)}`);

  yield* search.run(await GroupIds.load(view, view, []));
}
