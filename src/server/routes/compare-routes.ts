import { z } from 'zod';
import { cachedSettings } from '../../cache/cached-reports.js';
import type { CachedRun } from '../../cache/run-cache.js';
import { Comparison, compareTables } from '../../features/duplicates/compare/compare-report.js';
import { readGroups } from '../../features/duplicates/store/groups.js';
import type { ReportedTable } from '../../features/inventory/store/tables.js';
import { AncestorGraph, reportAncestorGraph } from '../../features/lineage/table-graph-report.js';
import { fullName, keyOf } from '../../model/names.js';
import type { Api, RouteContext } from '../api.js';
import { requireTable } from './lookup.js';
import { name } from './parameters.js';

const PairPath = z.object({ cat1: name, s1: name, t1: name, cat2: name, s2: name, t2: name });

type Pair<Item> = Record<'a' | 'b', Item>;

export function addCompareRoutes(api: Api): void {
  const route = { summary: 'Two tables side by side', answer: Comparison };

  api.add('GET /comparison', {
    ...route,
    query: z.object({ a: name, b: name }),
    handle: (request) => compare(request, request.query),
  });

  api.add('GET /compare/{cat1}/{s1}/{t1}/{cat2}/{s2}/{t2}', {
    ...route,
    params: PairPath,
    handle: (request) => compare(request, namesIn(request.params)),
  });

  api.add('GET /compare/lineage-graph/{cat1}/{s1}/{t1}/{cat2}/{s2}/{t2}', {
    summary: 'The ancestors of two tables',
    params: PairPath,
    answer: AncestorGraph,
    async handle({ latest, params }) {
      const { a, b } = await requirePair(latest, namesIn(params));

      return reportAncestorGraph(latest.view, keyOf(a.name), keyOf(b.name));
    },
  });
}

function namesIn({ cat1, s1, t1, cat2, s2, t2 }: z.infer<typeof PairPath>): Pair<string> {
  return {
    a: fullName({ catalog: cat1, schema: s1, table: t1 }),
    b: fullName({ catalog: cat2, schema: s2, table: t2 }),
  };
}

async function requirePair(latest: CachedRun, names: Pair<string>): Promise<Pair<ReportedTable>> {
  return { a: await requireTable(latest, names.a), b: await requireTable(latest, names.b) };
}

async function compare(context: RouteContext, names: Pair<string>): Promise<Comparison> {
  const { latest } = context;
  const { duplicates: settings } = await cachedSettings(context);
  const { a, b } = await requirePair(latest, names);

  const summary = (await latest.groups()).groupOf(fullName(a.name));
  const [group] = await readGroups(latest.view, summary ? [summary.group_id] : []);

  return compareTables(latest.view, { a, b, group, settings });
}
