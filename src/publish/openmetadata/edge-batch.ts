import { z } from 'zod';
import { getOrCreate, groupBy } from '../../model/collections.js';
import type { Reply } from '../../network/send-request.js';
import { isSuccess } from '../sink-server.js';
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

/** Reads and writes one batch of edges. Call `confirm` after the last write. */
export class EdgeBatch {
  readonly #api: OpenMetadataApi;
  readonly #targets: Map<string, EntityAddress[]>;
  readonly #upstreams = new Map<string, Promise<Map<string, EdgeDetails>>>();
  #lastWrite: { ends: EdgeEnds; details: EdgeDetails | undefined; reply: Reply } | undefined;

  /** `targets` has one entry for each edge in the batch. */
  constructor(api: OpenMetadataApi, targets: EntityAddress[]) {
    this.#api = api;
    this.#targets = groupBy(targets, ({ fqn }) => fqn);
  }

  /**
   * Edges into the same target share one request to the graph endpoint. That endpoint is slow, so
   * a target with only one edge is read directly.
   */
  async read(ends: EdgeEnds): Promise<EdgeDetails | undefined> {
    const { from, to } = ends;
    if ((this.#targets.get(to.fqn)?.length ?? 0) < 2) return this.readAlone(ends);

    return (await getOrCreate(this.#upstreams, to.id, () => this.#readUpstreams(to))).get(from.id);
  }

  async readAlone({ from, to }: EdgeEnds): Promise<EdgeDetails | undefined> {
    const found = await this.#api.find(`/lineage/getLineageEdge/${from.id}/${to.id}`, oneEdge);

    return found && (found.edge ?? {});
  }

  async put(ends: EdgeEnds, lineageDetails: EdgeDetails, tolerated: number[] = []): Promise<void> {
    const [fromEntity, toEntity] = [ends.from, ends.to].map(({ id, type }) => ({ id, type }));
    const body = { edge: { fromEntity, toEntity, lineageDetails } };

    this.#record(ends, lineageDetails, await this.#api.send('PUT', '/lineage', body, tolerated));
  }

  async delete(ends: EdgeEnds): Promise<void> {
    const { from, to } = ends;
    const path = `/lineage/${from.type}/${from.id}/${to.type}/${to.id}`;

    this.#record(ends, undefined, await this.#api.send('DELETE', path, undefined, [404]));
  }

  /** Reads the last write back: an empty 200 could come from a gateway that never passed it on. */
  async confirm(): Promise<void> {
    if (this.#lastWrite === undefined) return;

    const { ends, details, reply } = this.#lastWrite;
    const stored = await this.readAlone(ends);

    const isStored = details
      ? stored !== undefined && (stored.sqlQuery ?? '') === (details.sqlQuery ?? '')
      : stored === undefined;

    if (!isStored) throw this.#api.unrecognised(reply);
  }

  #record(ends: EdgeEnds, details: EdgeDetails | undefined, reply: Reply): void {
    if (!isSuccess(reply)) return;
    // Throws if the body is not a JSON object, such as a sign-in page.
    if (reply.body !== '') this.#api.read(reply, z.object({}));

    this.#lastWrite = { ends, details, reply };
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
