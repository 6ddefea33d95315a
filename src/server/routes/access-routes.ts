import { z } from 'zod';
import { AccessReader } from '../../features/access/access-reader.js';
import type { Api } from '../api.js';
import { requireTable } from './lookup.js';
import { NameQuery } from './parameters.js';

/** The whole of two lists, of which a table's report has only the first few names. */
export function addAccessRoutes(api: Api): void {
  api.add('GET /access/members', {
    summary: 'Everyone in a group, including the members of nested groups',
    query: NameQuery,
    answer: z.array(z.string()),
    async handle({ latest, query }) {
      const reader = await AccessReader.open(latest.view);

      return reader.membersOf(query.name).map(({ name, email }) => email ?? name);
    },
  });

  api.add('GET /access/combined-readers', {
    summary: 'Everyone who can read a table only by combining the grants of several groups',
    query: NameQuery,
    answer: z.array(z.string()),
    async handle({ latest, query }) {
      const reader = await AccessReader.open(latest.view);
      const access = await reader.read([await requireTable(latest, query.name)]);

      return [...access.values()].flatMap((each) => reader.combinedReaders(each));
    },
  });
}
