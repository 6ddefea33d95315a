import { before } from '../../../engine/runs.js';
import type { GlueJob, JobNode } from '../../../model/jobs.js';
import { keyOf } from '../../../model/names.js';
import { putRecords } from '../store/put-records.js';
import { readOwnRecords, readParts } from '../store/records.js';
import { type CatalogContext, keepEarlier } from './catalog-context.js';

/** A job node whose connection could not be read gets the tables that it had in the last run. */
export async function reconcileJobs(context: CatalogContext): Promise<void> {
  const { view, runState, catalog } = context;
  const source = runState.source.id;

  const jobs = (await readParts(view, 'jobs', keyOf({ catalog }))).filter(
    (job) => job.source === source && job.content.nodes.some(({ isUnresolved }) => isUnresolved),
  );
  const keys = jobs.map(({ key }) => key);
  const earlierJobs = await readOwnRecords(before(view), source, 'jobs', keys);

  for (const { key, name, content } of jobs) {
    const earlier = earlierJobs.get(key);
    if (earlier === undefined) continue;

    const nodes = content.nodes.map((node) => withEarlierEnds(node, earlier));

    // Restoring the earlier version first means that an unchanged job is not written again.
    await keepEarlier(context, ['jobs'], key);
    await putRecords(view, source, [
      { kind: 'jobs', name, part: content.name, content: { ...content, nodes } },
    ]);
  }
}

function withEarlierEnds(node: JobNode, job: GlueJob): JobNode {
  const earlier = job.nodes.find(({ id, type }) => id === node.id && type === node.type);
  if (!node.isUnresolved || earlier === undefined) return node;

  const { ends, database, sql, spelling } = earlier;

  return { ...node, ends, database, sql, spelling };
}
