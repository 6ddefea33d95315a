import { groupBy } from '../../model/collections.js';
import type { ColumnPair } from '../../model/lineage.js';
import type { SinkRecord } from '../sink.js';
import { type AuditStamp, defined, INGESTION_ACTOR, UNKNOWN_STAMP } from './aspects.js';
import type { Aspect, EntityAspects } from './entity.js';
import { fieldUrn } from './urns.js';

/** An edge, with its source named as DataHub names it. */
export interface Upstream {
  dataset: string;
  manner: keyof typeof MANNERS;
  columns: (ColumnPair & { operation?: string | undefined })[];
  lastSeen?: number | null | undefined;
  query?: string | undefined;
}

interface Manner {
  /** Undefined for mappings within one dataset, which make no edge. */
  type: 'COPY' | 'TRANSFORMED' | 'VIEW' | undefined;
  downstreamType: 'FIELD' | 'FIELD_SET';
  confidenceScore?: number;
  stamp?: AuditStamp;
}

/** DataHub's connectors write each kind of edge in a way of its own. */
const MANNERS = {
  write: { type: 'TRANSFORMED', downstreamType: 'FIELD_SET' },
  load: { type: 'COPY', downstreamType: 'FIELD_SET' },
  copy: { type: 'COPY', downstreamType: 'FIELD' },
  sibling: { type: 'VIEW', downstreamType: 'FIELD' },
  metric: { type: 'TRANSFORMED', downstreamType: 'FIELD' },
  measure: { type: undefined, downstreamType: 'FIELD' },
  view: {
    type: 'VIEW',
    downstreamType: 'FIELD',
    confidenceScore: 0.9,
    stamp: { time: 0, actor: INGESTION_ACTOR },
  },
} satisfies Record<string, Manner>;

/** Undefined where nothing leads into the dataset. */
export function upstreamLineage(urn: string, inflows: Upstream[]): Aspect | undefined {
  // A database link and its target can have one URN.
  const wanted = inflows.filter(({ dataset, manner }) => dataset !== urn || manner === 'measure');

  const upstreams = new Map(wanted.flatMap(toUpstream));
  const mappings = toMappings(urn, wanted);
  if (upstreams.size === 0 && mappings.length === 0) return undefined;

  return defined<unknown>({
    upstreams: [...upstreams.values()],
    fineGrainedLineages: mappings.length > 0 ? mappings : undefined,
  });
}

/** The lineage into a folder. Its key is not its URN, which a job may list with other aspects. */
export function folderRecord(
  urn: string,
  inflows: Upstream[],
): SinkRecord<EntityAspects> | undefined {
  const aspect = upstreamLineage(urn, inflows);
  if (aspect === undefined) return undefined;

  const aspects = { upstreamLineage: aspect };

  return { key: `${urn} lineage`, body: { urn, type: 'dataset', aspects, isOwned: false } };
}

function toUpstream({ dataset, manner, lastSeen, query }: Upstream): [string, Aspect][] {
  const { type, stamp }: Manner = MANNERS[manner];
  if (type === undefined) return [];

  const auditStamp = stamp ?? { ...UNKNOWN_STAMP, time: (manner === 'write' && lastSeen) || 0 };

  return [[dataset, defined<unknown>({ auditStamp, created: stamp, dataset, type, query })]];
}

/** One entry for each column and statement, but one for each measure that another is made of. */
function toMappings(urn: string, inflows: Upstream[]): Aspect[] {
  const pairs = inflows.flatMap(({ columns, ...inflow }) =>
    columns.map((pair) => ({ ...inflow, ...pair })),
  );

  const entries = groupBy(pairs, ({ manner, query, source, target }) =>
    JSON.stringify([manner, query, target, manner === 'measure' && source]),
  );

  return [...entries.values()].flatMap<Aspect>((alike) => {
    if (alike[0] === undefined) return [];

    const { manner, target, query, operation } = alike[0];
    const { downstreamType, confidenceScore = 1 }: Manner = MANNERS[manner];

    return defined<unknown>({
      upstreamType: 'FIELD_SET',
      upstreams: [...new Set(alike.map(({ dataset, source }) => fieldUrn(dataset, source)))],
      downstreamType,
      downstreams: [fieldUrn(urn, target)],
      transformOperation: operation,
      confidenceScore,
      query,
    });
  });
}
