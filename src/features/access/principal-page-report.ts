import { z } from 'zod';
import { type PageRequest, paged, pageOf } from '../../model/paging.js';
import { PrincipalReport, UsableTable } from './principal-report.js';

export const PrincipalPage = paged(UsableTable).extend({
  ...PrincipalReport.omit({ tables: true }).shape,
  readable: z.int(),
  writable: z.int(),
});

export type PrincipalPage = z.infer<typeof PrincipalPage>;

export function reportPrincipalPage(
  { tables, ...summary }: PrincipalReport,
  query: PageRequest & { q?: string | undefined },
): PrincipalPage {
  const wanted = query.q?.toLowerCase() ?? '';
  const matching = tables.filter(({ table }) => table.toLowerCase().includes(wanted));

  return {
    ...summary,
    readable: tables.filter(({ read }) => read).length,
    writable: tables.filter(({ write }) => write).length,
    ...pageOf(matching, query),
  };
}
