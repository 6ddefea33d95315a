import * as dismissals from '../../features/duplicates/dismissals.js';
import {
  DEFAULT_SCHEMA_THRESHOLD,
  reportSchemaGroups,
} from '../../features/duplicates/schema-groups.js';
import { LOWEST_SCHEMA_THRESHOLD } from '../../features/duplicates/schema-pairs.js';
import { listDismissals } from '../../features/duplicates/store/dismissals.js';
import { readGroups } from '../../features/duplicates/store/groups.js';
import { keyFromTyped } from '../../features/inventory/typed-names.js';
import type { Dismissal } from '../../model/duplicates.js';
import { LakemapError } from '../../model/errors.js';
import type { View } from '../../store/schema.js';
import { counted } from '../../text/phrases.js';
import { type Presentation, printList } from '../output/results.js';
import type { Reading } from '../reading.js';

type Target = Pick<Dismissal, 'group_type' | 'members'>;

const LARGEST_ID = 2 ** 31 - 1;

const PRESENTATION: Presentation<Dismissal> = {
  headings: ['dismissed_at', 'rationale', 'members'],
  rows: ({ dismissed_at, rationale, members }) => [[dismissed_at, rationale, members.join(', ')]],
};

export async function dismiss(
  { cli, view }: Reading,
  typed: string | undefined,
  { reason, undo }: { reason?: string; undo?: boolean },
): Promise<void> {
  if (typed === undefined && reason === undefined && !undo) {
    const count = await printList(cli, [await listDismissals(view.db)], PRESENTATION);

    return count === 0 ? cli.remark('Nothing is dismissed.') : undefined;
  }

  const target = await findTarget(view, typed ?? '');
  const size = counted(target.members.length, target.group_type === 'schema' ? 'schema' : 'table');

  if (undo) {
    const wasDismissed = await dismissals.restore(view.db, target.members);

    return cli.remark(wasDismissed ? `The group of ${size} is back.` : 'It was not dismissed.');
  }

  if (!reason?.trim()) {
    throw new LakemapError('usage', 'Say why the group is fine, with --reason "TEXT".');
  }

  await dismissals.dismiss(view.db, { ...target, rationale: reason.trim() });
  cli.remark(`Dismissed the group of ${size}, until another joins it.`);
}

async function findTarget(view: View, typed: string): Promise<Target> {
  const id = Number(/^#?(\d+)$/.exec(typed)?.[1]);

  if (Number.isInteger(id) && id <= LARGEST_ID) {
    const [group] = await readGroups(view, [id]);
    if (group) return { group_type: 'object', members: group.tables };
  }

  // `duplicates --schemas --threshold` can show groups that the default threshold hides.
  for (const threshold of [DEFAULT_SCHEMA_THRESHOLD, LOWEST_SCHEMA_THRESHOLD]) {
    const group = (await reportSchemaGroups(view, threshold)).find(({ schemas }) =>
      schemas.some((schema) => schema.toLowerCase() === keyFromTyped(typed)),
    );

    if (group) return { group_type: 'schema', members: group.schemas };
  }

  throw new LakemapError(
    'usage',
    `${typed ? `There is no group ${typed}.` : 'Name a group.'} Give its number from \`lakemap duplicates\`, or one of its schemas from \`lakemap duplicates --schemas\`.`,
  );
}
