import { completePass } from '../../engine/checkpoint-loop.js';
import { listSources } from '../../engine/source-records.js';
import type { Step } from '../../engine/step.js';
import type { View } from '../../store/schema.js';
import { closeUnseen } from '../../store/versions.js';
import { storeImpactGraph } from '../impact/graph/build.js';
import { outlivedPass } from '../origins/store.js';
import { summariseActivities } from './passes/activities.js';
import { linkedAliasPass, loadLinkedNames, locationPass } from './passes/aliases.js';
import { jobEdgesPass, linkEdgesPass } from './passes/declared-edges.js';
import { deriveEdges } from './passes/edges.js';
import { pathPass } from './passes/paths.js';
import { viewPass } from './passes/views.js';
import { eraseForbiddenHistory } from './store/edge-statements.js';

/**
 * Derives edges and aliases from every source's observations and tables, so the
 * order in which they were read makes no difference.
 */
export async function resolveLineage(step: Step): Promise<void> {
  const { view } = step;
  const sources = new Map((await listSources(view)).map((source) => [source.id, source]));

  for (const source of sources.values()) await completePass(step, viewPass(step, source));

  await completePass(step, linkEdgesPass(view));
  await completePass(step, jobEdgesPass(view));
  await completePass(step, pathPass(view));
  await deriveEdges(step, sources);

  await completePass(step, outlivedPass(view, 'origins'));
  await completePass(step, outlivedPass(view, 'later_writes'));

  const linked = await loadLinkedNames(step);

  await completePass(step, linkedAliasPass(linked));
  await completePass(step, {
    ...locationPass(view, sources, new Set(linked.flat())),
    finish: closeWhatWasNotDerived,
  });

  await storeImpactGraph(step);
  await summariseActivities(step);
}

async function closeWhatWasNotDerived(transaction: View): Promise<void> {
  for (const table of ['edge', 'edge_activity', 'edge_statement', 'alias'] as const) {
    await closeUnseen(transaction, { table });
  }

  await eraseForbiddenHistory(transaction);
}
