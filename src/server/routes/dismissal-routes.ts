import { z } from '@hono/zod-openapi';
import {
  dismiss,
  groupKey,
  restore,
  SCHEMA_KEY_PREFIX,
  withoutMembers,
} from '../../features/duplicates/dismissals.js';
import { deleteDismissal, listDismissals } from '../../features/duplicates/store/dismissals.js';
import type { Dismissal } from '../../model/duplicates.js';
import { splitName } from '../../model/names.js';
import { type ApiRoutes, refusal, text } from '../api.js';
import type { Services } from '../services.js';
import { dismissal, done } from '../shapes.js';
import { findGroup, groupId } from './group-routes.js';

type GroupType = Dismissal['group_type'];

const OK = { status: 'ok' } as const;

/** Three parts of 255 characters, with room for quotes and a platform instance. */
const LONGEST_NAME = 1000;

const rationale = text(2000).trim();
const key = text(1_000_000).min(1);

export function addDismissalRoutes(api: ApiRoutes, { snapshots, store: { db } }: Services): void {
  api.add(
    'post',
    '/groups/{id}/dismissal',
    {
      summary: 'Hide a group until a new member joins it',
      params: groupId,
      body: z.object({ rationale: rationale.min(1, 'must say why the group is fine') }),
      answer: done,
    },
    async ({ params, body }) => {
      const { tables } = await findGroup(await snapshots.current(), params.id);
      await dismiss(db, { group_type: 'object', members: tables, rationale: body.rationale });

      return OK;
    },
  );

  api.add(
    'delete',
    '/groups/{id}/dismissal',
    { summary: 'Show a group again', params: groupId, answer: done },
    async ({ params }) => {
      await restore(db, (await findGroup(await snapshots.current(), params.id)).tables);

      return OK;
    },
  );

  api.add(
    'post',
    '/duplicates/dismiss',
    {
      summary: 'Hide a group of tables or schemas, by its members joined with commas',
      body: z.object({
        group_key: key,
        group_type: z.enum(['object', 'schema']).optional(),
        rationale: rationale.default(''),
      }),
      answer: done,
    },
    async ({ body: { group_key, group_type, rationale } }) => {
      await dismiss(db, { ...readKey(group_key, group_type), rationale });

      return OK;
    },
  );

  api.add(
    'delete',
    '/duplicates/dismiss/{key}',
    { summary: 'Take a dismissal back', params: z.object({ key }), answer: done },
    async ({ params }) => {
      const { group_type, members } = readKey(params.key);

      await deleteDismissal(db, groupKey(group_type, members));

      return OK;
    },
  );

  api.add(
    'get',
    '/duplicates/dismissed',
    { summary: 'Every dismissal', answer: z.array(dismissal) },
    async () => (await listDismissals(db)).map(withoutMembers),
  );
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

/** A name may hold a comma, so a piece begins a new member only once both have all of their parts. */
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
