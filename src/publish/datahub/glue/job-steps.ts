import type { Properties } from '../../../model/inventory.js';
import type { GlueJob, JobNode } from '../../../model/jobs.js';

/** What DataHub calls a data job: one transform of a Glue job, or all of a job that has none. */
export interface JobStep {
  id: string;
  name: string;
  properties: Properties;
  /** The nodes whose ends it reads and writes. */
  reads: JobNode[];
  writes: JobNode[];
  /** The ids of the steps that feed it. */
  follows: string[];
  script?: string | undefined;
}

/** DataHub knows a job only by its script, so the script's nodes are used where it has any. */
export function stepsOf(job: GlueJob): JobStep[] {
  const graph = job.scriptNodes ?? job.nodes;
  const transforms = graph.filter(({ role }) => role === 'transform');

  if (transforms.length === 0) {
    const sinks = job.nodes.filter(({ role }) => role === 'sink');
    const others = job.nodes.filter(({ role }) => role !== 'sink');

    return [wholeStep(job, others, sinks)];
  }

  const feeders = (node: JobNode, role: JobNode['role']): JobNode[] =>
    graph.filter((each) => each.role === role && node.inputs.includes(each.id));

  const sinks = graph.filter(({ role }) => role === 'sink');

  const steps = transforms.map(
    (node): JobStep => ({
      id: stepId(node),
      name: `${job.name}:${stepId(node)}`,
      properties: { ...node.arguments, transformType: node.type, nodeId: node.id },
      reads: feeders(node, 'source'),
      writes: sinks.filter(({ inputs }) => inputs.includes(node.id)),
      follows: feeders(node, 'transform').map(stepId),
    }),
  );

  // What is copied with no transform between needs a step too, or it would have no lineage.
  const copies = sinks.filter((sink) => feeders(sink, 'source').length > 0);
  const copied = copies.flatMap((sink) => feeders(sink, 'source'));

  return copies.length > 0 ? [...steps, wholeStep(job, copied, copies)] : steps;
}

function wholeStep({ name, script }: GlueJob, reads: JobNode[], writes: JobNode[]): JobStep {
  return { id: name, name, properties: {}, reads, writes, follows: [], script };
}

function stepId({ type, id }: JobNode): string {
  return `${type}-${id}`;
}
