import { compact } from 'es-toolkit/array';
import { z } from 'zod';
import { isKind } from '../../../model/errors.js';
import { quotaWarning } from '../../../model/lineage-quota.js';
import { backtick } from '../../../model/names.js';
import { isOverRest, type Probe, UNKNOWN_PRINCIPAL } from '../../../model/probe.js';
import { counted, listedBriefly } from '../../../text/phrases.js';
import type { Finding } from '../../reader.js';
import { grantsToRead, locate, quoteName } from '../admin-sql.js';
import { toLineageLimits } from '../config/rest.js';
import { hasWarehouse } from '../config/settings.js';
import { EVENT_RELATIONS } from '../event-relations.js';
import { FALLBACK, fallbackOf } from '../routing.js';
import { listTableSummaries } from './calls.js';
import type { RestContext } from './listings.js';

const summary = z.object({ full_name: z.string(), table_type: z.string().nullish() });

/** What to ask an admin for, to make a harvest over REST faster and fuller. */
export async function adviseOnRest(rest: RestContext, probe: Probe): Promise<Finding[]> {
  const principal = probe.principal ?? UNKNOWN_PRINCIPAL;

  return compact([
    hasWarehouse(rest) ? onFallbacks(probe) : onWarehouse(principal),
    isOverRest(probe, 'tables') && (await onBrowsing(rest, principal)),
    isOverRest(probe, 'table_lineage') && (await onQuota(rest)),
  ]);
}

function onWarehouse(principal: string): Finding {
  const grants = EVENT_RELATIONS.flatMap(({ relation }) =>
    grantsToRead(locate(relation, undefined), principal),
  );

  return {
    subject: 'warehouse',
    status: 'warning',
    loses: "speed, tags, the SQL of edges and other people's statements",
    problem: 'With no warehouse everything is read over REST, at a call for each table.',
    cure: `Ask for CAN USE on a SQL warehouse and set warehouse_id, and ask an admin to run: ${[...new Set(grants)].join(' ')}`,
  };
}

function onFallbacks(probe: Probe): Finding | undefined {
  const fallback = fallbackOf(probe);
  if (fallback === undefined) return undefined;

  return {
    subject: FALLBACK,
    status: 'warning',
    loses: 'speed, and what only the system tables show',
    problem: `REST stands in for ${fallback.features.join(', ')}. ${fallback.problem}`,
    cure: fallback.cure,
  };
}

async function onBrowsing(
  { listings }: RestContext,
  principal: string,
): Promise<Finding | undefined> {
  const catalogs = (await listings.wantedCatalogs()).flatMap(({ name, browse_only }) =>
    browse_only ? name : [],
  );
  if (catalogs.length === 0) return undefined;

  const grants = catalogs.map(
    (catalog) =>
      `GRANT USE CATALOG, USE SCHEMA, SELECT ON CATALOG ${quoteName([catalog])} TO ${backtick(principal)};`,
  );

  return {
    subject: 'browse_only',
    status: 'warning',
    loses: 'view text, storage paths and statistics',
    problem: `The reader can only browse ${listedBriefly(catalogs, 5)}.`,
    cure: `A snapshot (\`lakemap sql snapshot\`) shows more without opening any data. These grants do too, but open the data: ${grants.join(' ')}`,
  };
}

async function onQuota({
  client,
  listings,
  rest,
  workspace,
}: RestContext): Promise<Finding | undefined> {
  let tables = 0;
  const uncounted: string[] = [];

  try {
    for (const { name, browse_only } of await listings.wantedCatalogs()) {
      // The API gives no summaries for a catalog that the reader may only browse.
      if (browse_only) {
        uncounted.push(name);
        continue;
      }
      for await (const { entries } of client.pages(listTableSummaries(name))) {
        tables += entries.filter(needsLineageCall).length;
      }
    }
  } catch (error) {
    if (isKind(error, 'denied', 'missing')) return undefined;

    throw error;
  }

  const problem = quotaWarning('tables', tables, toLineageLimits(rest, workspace.origin).quota);
  const estimate =
    uncounted.length > 0
      ? `The calls for ${listedBriefly(uncounted, 5)} cannot be counted under BROWSE alone. A harvest counts them, and warns, before it makes any.`
      : `About ${counted(tables, 'call')} for tables, and more for columns.`;

  return {
    subject: 'lineage_quota',
    status: problem ? 'warning' : 'ok',
    loses: 'lineage in one run',
    problem: problem ?? estimate,
    cure: problem ? 'Read lineage from the system tables, or narrow the patterns.' : null,
  };
}

function needsLineageCall(entry: unknown): boolean {
  const table = summary.safeParse(entry).data;

  return (
    table !== undefined &&
    table.table_type !== 'FOREIGN' &&
    table.full_name.split('.')[1] !== 'information_schema'
  );
}
