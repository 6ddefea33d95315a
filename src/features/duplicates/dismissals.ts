import { appendTo } from '../../model/collections.js';
import type {
  Dismissal,
  DismissalNote,
  DuplicateGroup,
  ReviewedGroup,
} from '../../model/duplicates.js';
import { isoTime } from '../../model/time.js';
import type { Db } from '../../store/schema.js';
import { sortedUnique } from '../../text/phrases.js';
import { deleteDismissal, listDismissals, putDismissal } from './store/dismissals.js';

export const SCHEMA_KEY_PREFIX = 'sg:';

/**
 * Looks up the groups that users have dismissed. A group stays dismissed when members leave it, and
 * reappears when a new member joins.
 */
export class Dismissals {
  readonly #byMember = new Map<string, { dismissal: Dismissal; members: Set<string> }[]>();

  constructor(dismissals: Dismissal[]) {
    for (const dismissal of dismissals) {
      const members = new Set(dismissal.members.map((name) => name.toLowerCase()));

      for (const member of members) appendTo(this.#byMember, member, { dismissal, members });
    }
  }

  static async load(db: Db): Promise<Dismissals> {
    return new Dismissals(await listDismissals(db));
  }

  /** The dismissals that include all of these tables or schemas, newest first. */
  covering(names: string[]): Dismissal[] {
    return (this.#byMember.get(names[0]?.toLowerCase() ?? '') ?? [])
      .filter(({ members }) => names.every((name) => members.has(name.toLowerCase())))
      .map(({ dismissal }) => dismissal);
  }

  noteOn(names: string[]): DismissalNote | null {
    const [dismissal] = this.covering(names);

    return dismissal ? withoutMembers(dismissal) : null;
  }

  review(group: DuplicateGroup): ReviewedGroup {
    return { ...group, dismissal: this.noteOn(group.tables) };
  }
}

export function withoutMembers({ members: _, ...note }: Dismissal): DismissalNote {
  return note;
}

export function groupKey(type: Dismissal['group_type'], members: string[]): string {
  return (type === 'schema' ? SCHEMA_KEY_PREFIX : '') + sortedUnique(members).join(',');
}

export async function dismiss(
  db: Db,
  { group_type, members, rationale }: Pick<Dismissal, 'group_type' | 'members' | 'rationale'>,
): Promise<DismissalNote> {
  const note = {
    group_key: groupKey(group_type, members),
    group_type,
    rationale,
    dismissed_at: isoTime(Date.now()),
  };

  await putDismissal(db, { ...note, members });

  return note;
}

/** Deletes every dismissal that hides this group. Returns false if there was none. */
export async function restore(db: Db, members: string[]): Promise<boolean> {
  const covering = (await Dismissals.load(db)).covering(members);
  for (const { group_key } of covering) await deleteDismissal(db, group_key);

  return covering.length > 0;
}
