import { z } from 'zod';
import { groupBy, remembered } from '../../model/collections.js';
import { byName, type OpenMetadataApi } from './api.js';
import { type EdgeDetails, type EdgeEnds, edgeDetails } from './edge-details.js';
import type { EntityAddress } from './naming.js';

const oneEdge = z.object({ edge: edgeDetails.nullable() });

const graph = z.object({
  upstreamEdges: z.array(
    z.object({
      fromEntity: z.string(),
      toEntity: z.string(),
      lineageDetails: edgeDetails.nullish(),
    }),
  ),
});

/**
 * Reads the server's details for a batch of edges, in one request for each target. The graph
 * endpoint is slow, so it is used only for a target that has several edges in the batch.
 */
export class EdgeReader {
  readonly #api: OpenMetadataApi;
  readonly #targets: Map<string, EntityAddress[]>;
  readonly #upstreams = new Map<string, Promise<Map<string, EdgeDetails>>>();

  /** `targets` has one entry for each edge in the batch. */
  constructor(api: OpenMetadataApi, targets: EntityAddress[]) {
    this.#api = api;
    this.#targets = groupBy(targets, ({ fqn }) => fqn);
  }

  async read(ends: EdgeEnds): Promise<EdgeDetails | undefined> {
    const { from, to } = ends;
    if ((this.#targets.get(to.fqn)?.length ?? 0) < 2) return readEdge(this.#api, ends);

    return (await remembered(this.#upstreams, to.id, () => this.#readUpstreams(to))).get(from.id);
  }

  async #readUpstreams({ type, id, fqn }: EdgeEnds['to']): Promise<Map<string, EdgeDetails>> {
    const path = byName(`lineage/${type}`, fqn, 'upstreamDepth=1&downstreamDepth=0');
    const edges = (await this.#api.find(path, graph))?.upstreamEdges ?? [];

    return new Map(
      edges
        .filter(({ toEntity }) => toEntity === id)
        .map(({ fromEntity, lineageDetails }) => [fromEntity, lineageDetails ?? {}]),
    );
  }
}

export async function readEdge(
  api: OpenMetadataApi,
  { from, to }: EdgeEnds,
): Promise<EdgeDetails | undefined> {
  const found = await api.find(`/lineage/getLineageEdge/${from.id}/${to.id}`, oneEdge);

  return found && (found.edge ?? {});
}
