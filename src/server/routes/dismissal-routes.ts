import { z } from 'zod';
import {
  dismiss,
  groupKey,
  restore,
  SCHEMA_KEY_PREFIX,
  withoutMembers,
} from '../../features/duplicates/dismissals.js';
import { deleteDismissal, listDismissals } from '../../features/duplicates/store/dismissals.js';
import { type Dismissal, DismissalNote } from '../../model/duplicates.js';
import { splitName } from '../../model/names.js';
import type { Api } from '../api.js';
import { refusal } from '../refusal.js';
import { requireGroup } from './lookup.js';
import { GroupPath, text } from './parameters.js';

type GroupType = Dismissal['group_type'];

const Done = z.object({ status: z.literal('ok') });
const DONE = { status: 'ok' } as const;

/** Three parts of 255 characters, with room for quotes and a platform instance. */
const LONGEST_NAME = 1000;

const rationale = text(2000).trim();
const key = text(1_000_000).min(1);

export function addDismissalRoutes(api: Api): void {
  api.add('POST /groups/{id}/dismissal', {
    summary: 'Hide a group until a new member joins it',
    params: GroupPath,
    body: z.object({ rationale: rationale.min(1, 'must say why the group is fine') }),
    answer: Done,
    async handle({ latest, store, params, body }) {
      const { tables } = await requireGroup(latest, params.id);
      await dismiss(store.db, { group_type: 'object', members: tables, rationale: body.rationale });

      return DONE;
    },
  });

  api.add('DELETE /groups/{id}/dismissal', {
    summary: 'Show a group again',
    params: GroupPath,
    answer: Done,
    async handle({ latest, store, params }) {
      await restore(store.db, (await requireGroup(latest, params.id)).tables);

      return DONE;
    },
  });

  api.add('POST /duplicates/dismiss', {
    summary: 'Hide a group of tables or schemas, by its members joined with commas',
    body: z.object({
      group_key: key,
      group_type: DismissalNote.shape.group_type.optional(),
      rationale: rationale.default(''),
    }),
    answer: Done,
    async handle({ store, body: { group_key, group_type, rationale } }) {
      await dismiss(store.db, { ...readKey(group_key, group_type), rationale });

      return DONE;
    },
  });

  api.add('DELETE /duplicates/dismiss/{key}', {
    summary: 'Take a dismissal back',
    params: z.object({ key }),
    answer: Done,
    async handle({ store, params }) {
      const { group_type, members } = readKey(params.key);
      await deleteDismissal(store.db, groupKey(group_type, members));

      return DONE;
    },
  });

  api.add('GET /duplicates/dismissed', {
    summary: 'Every dismissal',
    answer: z.array(DismissalNote),
    handle: async ({ store }) => (await listDismissals(store.db)).map(withoutMembers),
  });
}

/** The prefix alone does not tell the type, since a platform instance can be called `sg` too. */
function readKey(key: string, given?: GroupType): Pick<Dismissal, 'group_type' | 'members'> {
  const possible: GroupType[] = key.startsWith(SCHEMA_KEY_PREFIX)
    ? ['schema', 'object']
    : ['object'];

  for (const group_type of given ? [given] : possible) {
    const members = membersIn(key, group_type);
    if (members) return { group_type, members };
  }

  throw refusal(
    422,
    `group_key: give the full names of two or more ${given === 'schema' ? 'schemas' : 'tables'}, joined by commas.`,
  );
}

/** A name may contain a comma, so a comma separates members only after a complete name. */
function membersIn(key: string, type: GroupType): string[] | undefined {
  const parts = type === 'schema' ? 2 : 3;
  const isWhole = (name: string): boolean => splitName(name)?.length === parts;

  const hasPrefix = type === 'schema' && key.startsWith(SCHEMA_KEY_PREFIX);
  const members: string[] = [];

  for (const piece of key.slice(hasPrefix ? SCHEMA_KEY_PREFIX.length : 0).split(',')) {
    const last = members.at(-1);

    if (last === undefined || (piece.includes('.') && isWhole(last))) members.push(piece);
    else if (last.length > LONGEST_NAME) return undefined;
    else members[members.length - 1] = `${last},${piece}`;
  }

  return members.length > 1 && members.every(isWhole) ? members : undefined;
}
