import type { z } from 'zod';
import { mapPage, type PageRequest, paged, pageOf } from '../../model/paging.js';
import { ExposedTable, toExposedTable } from './exposed-tables.js';
import { type ExposedColumn, ExposureReport } from './exposure-report.js';

export const ExposurePage = paged(ExposedTable).extend(
  ExposureReport.omit({ columns: true }).shape,
);

export type ExposurePage = z.infer<typeof ExposurePage>;

/** `tables` are the report's columns, as `byTable` groups them. */
export function reportExposurePage(
  { columns: _, ...summary }: ExposureReport,
  tables: ExposedColumn[][],
  query: PageRequest & { q?: string | undefined },
): ExposurePage {
  const wanted = query.q?.toLowerCase();

  const isWanted = ({ table, from_table, owner }: ExposedColumn): boolean =>
    !wanted || [table, from_table, owner].some((name) => name?.toLowerCase().includes(wanted));

  const matching = tables.filter((columns) => columns.some(isWanted));

  return { ...summary, ...mapPage(pageOf(matching, query), toExposedTable) };
}
