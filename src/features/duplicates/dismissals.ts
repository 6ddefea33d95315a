import { appendTo } from '../../model/collections.js';
import type {
  Dismissal,
  DismissalNote,
  DuplicateGroup,
  RedundantCopy,
  ReviewedGroup,
} from '../../model/duplicates.js';
import { fullName, splitName } from '../../model/names.js';
import { isoTime } from '../../model/time.js';
import type { Db } from '../../store/schema.js';
import { sortedUnique } from '../../text/phrases.js';
import { deleteDismissal, listDismissals, putDismissal } from './store/dismissals.js';

export const SCHEMA_KEY_PREFIX = 'sg:';

/**
 * Looks up what users have dismissed. A dismissal holds for each table that it was about, however the
 * groups change. A group is hidden for as long as all of its members are dismissed.
 */
export class Dismissals {
  readonly #byMember = new Map<string, Dismissal[]>();

  /** Takes them newest first. */
  constructor(dismissals: Dismissal[]) {
    for (const dismissal of dismissals) {
      for (const member of dismissal.members)
        appendTo(this.#byMember, member.toLowerCase(), dismissal);
    }
  }

  static async load(db: Db): Promise<Dismissals> {
    return new Dismissals(await listDismissals(db));
  }

  /** The dismissals that include a table or a schema, newest first. */
  of(name: string): Dismissal[] {
    return this.#byMember.get(name.toLowerCase()) ?? [];
  }

  /** Null unless every one of these tables or schemas is dismissed. */
  noteOn(names: string[]): DismissalNote | null {
    const [dismissal] = this.of(names[0] ?? '');

    return dismissal && names.every((name) => this.of(name).length > 0)
      ? withoutMembers(dismissal)
      : null;
  }

  /** To dismiss some schemas says that they may repeat other schemas, but not that they may repeat themselves. */
  noteOnCopy({ table, keeper }: Pick<RedundantCopy, 'table' | 'keeper'>): DismissalNote | null {
    if (this.#byMember.size === 0) return null;

    const schema = schemaOf(table);

    return this.noteOn([table]) ?? (schema === schemaOf(keeper) ? null : this.noteOn([schema]));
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

/** Takes these members out of every dismissal, and leaves the others in. Returns false if none was in one. */
export async function restore(db: Db, members: string[]): Promise<boolean> {
  const dismissals = await Dismissals.load(db);
  const restored = new Set(members.map((name) => name.toLowerCase()));
  const touched = new Set(members.flatMap((name) => dismissals.of(name)));

  for (const dismissal of touched) {
    const rest = dismissal.members.filter((name) => !restored.has(name.toLowerCase()));
    const group_key = groupKey(dismissal.group_type, rest);

    // In this order, an interruption can leave a table dismissed twice, but never not at all.
    if (rest.length > 0) await putDismissal(db, { ...dismissal, group_key, members: rest });
    await deleteDismissal(db, dismissal.group_key);
  }

  return touched.size > 0;
}

function schemaOf(table: string): string {
  const [catalog = '', schema] = splitName(table) ?? [];

  return fullName({ catalog, schema });
}
