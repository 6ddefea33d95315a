import type { GlueJob, JobNode } from '../../../model/jobs.js';
import { keyOf, parseGlueCatalog } from '../../../model/names.js';
import { defined, ownedEntity, placedAt, recordOf, subTypes } from '../aspects.js';
import type { EntityAspects, Lister } from '../entity.js';
import { externalUrn, locationUrn, type Namer, namerFor, type Rules, rulesOf } from '../naming.js';
import { pythonTime } from '../python-text.js';
import { escaped } from '../urns.js';
import { duplicateUrnWarning, withoutDuplicateUrns } from './duplicate-urns.js';
import { type JobStep, stepsOf } from './job-steps.js';

interface Flow {
  urn: string;
  externalUrl: string;
  rules: Rules;
  namer: Namer;
}

export const listJobs: Lister = async function* (sourceView, after) {
  const rules = rulesOf(sourceView);

  for await (const { items, cursor } of sourceView.list('jobs', after, 50)) {
    const named = items.map((item) => ({ ...item, urn: flowUrn(item.content, rules) }));
    const distinct = await withoutDuplicateUrns(sourceView, 'jobs', named, (_, job) =>
      flowUrn(job, rules),
    );

    const tables = distinct.flatMap(({ content }) => tableKeysOf(content));
    const namer = await namerFor(sourceView, tables);

    const entities = distinct.flatMap(({ urn, name, content: job }) => {
      const flow = { urn, externalUrl: consoleUrl(name.catalog, job), rules, namer };

      return [dataFlow(job, flow), ...stepsOf(job).map((step) => dataJob(step, flow))];
    });

    const notes = [duplicateUrnWarning(items.length - distinct.length, 'job')];

    yield { items: entities.map(recordOf), cursor, notes };
  }
};

function flowUrn({ name }: GlueJob, { platform, env }: Rules): string {
  return `urn:li:dataFlow:(${platform},${escaped(name)},${env})`;
}

function dataFlow(job: GlueJob, { urn, externalUrl, rules }: Flow): EntityAspects {
  const customProperties = defined({
    role: job.role,
    created: job.createdAt === null ? null : pythonTime(job.createdAt),
    modified: job.updatedAt === null ? null : pythonTime(job.updatedAt),
    command: job.scriptLocation,
  });

  return ownedEntity('dataFlow', urn, {
    dataFlowInfo: defined<unknown>({
      customProperties,
      externalUrl,
      name: job.name,
      description: job.description,
    }),
    subTypes: subTypes('Job'),
    ...underInstance(rules),
  });
}

function dataJob(step: JobStep, flow: Flow): EntityAspects {
  const urnOf = (id: string): string => `urn:li:dataJob:(${flow.urn},${escaped(id)})`;
  const datasetsOf = (nodes: JobNode[]): string[] => [
    ...new Set(nodes.flatMap((node) => endsOf(node, flow))),
  ];

  const edges = {
    inputDatasets: datasetsOf(step.reads),
    outputDatasets: datasetsOf(step.writes),
    inputDatajobs: step.follows.map(urnOf),
  };
  const hasGraph = 'nodeId' in step.properties || step.reads.length + step.writes.length > 0;

  return ownedEntity('dataJob', urnOf(step.id), {
    dataJobInfo: {
      customProperties: step.properties,
      externalUrl: flow.externalUrl,
      name: step.name,
      type: { string: 'GLUE' },
    },
    dataJobInputOutput: hasGraph ? edges : undefined,
    dataTransformLogic: step.script
      ? { transforms: [{ queryStatement: { value: step.script, language: 'SQL' } }] }
      : undefined,
    ...underInstance(flow.rules),
  });
}

function endsOf({ ends, spelling }: JobNode, { namer, rules }: Flow): string[] {
  return ends.map((end) => {
    if ('table' in end) return namer.table(end.table);
    if ('path' in end) return locationUrn(withoutExtension(end.path), rules);

    return externalUrn({ ...end.dataset, name: spelling ?? end.dataset.name }, rules);
  });
}

/** In a job, DataHub names `b/k/f.csv` as `b/k/f_csv`. */
function withoutExtension(path: string): string {
  return path.replace(/(?<=[^/])\.([^./]+)(\/?)$/, '_$1$2');
}

function tableKeysOf({ nodes, scriptNodes = [] }: GlueJob): string[] {
  return [...nodes, ...scriptNodes]
    .flatMap(({ ends }) => ends)
    .flatMap((end) => ('table' in end ? keyOf(end.table) : []));
}

function underInstance({ platform, instance }: Rules): ReturnType<typeof placedAt> {
  return instance ? placedAt({ platform, instance, containers: [] }) : {};
}

function consoleUrl(catalog: string, { name }: GlueJob): string {
  const { region } = parseGlueCatalog(catalog) ?? {};

  return `https://${region}.console.aws.amazon.com/gluestudio/home?region=${region}#/editor/job/${encodeURIComponent(name)}/graph`;
}
