import { z } from 'zod';
import { cachedPrincipal } from '../../cache/cached-reports.js';
import { AccessReader } from '../../features/access/access-reader.js';
import { PrincipalPage, reportPrincipalPage } from '../../features/access/principal-page-report.js';
import { PRINCIPAL_GRID, PrincipalReport } from '../../features/access/principal-report.js';
import type { Api } from '../api.js';
import { downloadCsv, streamWithList } from '../responses.js';
import { requireScan, requireTable } from './lookup.js';
import { NameQuery, name, PageQuery, text } from './parameters.js';

const PrincipalQuery = z.object({ principal: name });

export function addAccessRoutes(api: Api): void {
  api.add('GET /access', {
    summary: 'What a person, group or service principal can read and write',
    query: PrincipalQuery.extend({ format: z.enum(['csv', 'json']).default('json') }),
    aliases: { name: 'principal' },
    answer: PrincipalReport,
    async handle({ latest, query }) {
      requireScan(latest);
      const report = await cachedPrincipal(latest, query.principal);

      return query.format === 'csv'
        ? downloadCsv('lakemap-access.csv', PRINCIPAL_GRID, report.tables)
        : streamWithList(report, 'tables');
    },
  });

  api.add('GET /access/tables', {
    summary: 'A page of the same',
    query: PrincipalQuery.extend({ ...PageQuery.shape, q: text().optional() }),
    answer: PrincipalPage,
    async handle({ latest, query }) {
      requireScan(latest);

      return reportPrincipalPage(await cachedPrincipal(latest, query.principal), query);
    },
  });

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
