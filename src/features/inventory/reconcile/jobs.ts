import { before } from '../../../engine/runs.js';
import type { GlueJob, JobNode } from '../../../model/jobs.js';
import { keyOf } from '../../../model/names.js';
import type { View } from '../../../store/schema.js';
import { keepAsBefore } from '../../../store/versions.js';
import { inventoryOf, putRecords, readParts, readRecords } from '../store/records.js';

/**
 * Gives each job node whose connection could not be read the tables that it had in the last run.
 */
export async function reconcileJobs(view: View, source: string, catalog: string): Promise<void> {
  const jobs = (await readParts(view, 'jobs', keyOf({ catalog }))).filter(
    (job) => job.source === source && job.content.nodes.some(({ isUnresolved }) => isUnresolved),
  );
  const reports = await readRecords(
    before(view),
    'jobs',
    jobs.map(({ key }) => key),
  );

  for (const { key, name, content } of jobs) {
    const earlier = reports.get(key)?.find((report) => report.source === source)?.content;
    if (earlier === undefined) continue;

    const nodes = content.nodes.map((node) => withEarlierEnds(node, earlier));

    // Restoring the earlier version first means that an unchanged job is not written again.
    await keepAsBefore(view, { ...inventoryOf(source, 'jobs', catalog), under: key });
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
