import { z } from 'zod';
import type { Reply } from '../../network/send-request.js';
import { isSuccess } from '../sink-server.js';
import type { OpenMetadataApi } from './api.js';
import type { EdgeDetails, EdgeEnds } from './edge-details.js';
import { readEdge } from './edge-reader.js';

/**
 * Writes a batch of edges. The server answers each write with an empty 200, as a gateway might too,
 * so `confirm` reads the last one back.
 */
export class EdgeWriter {
  readonly #api: OpenMetadataApi;
  #last: { ends: EdgeEnds; details: EdgeDetails | undefined; reply: Reply } | undefined;

  constructor(api: OpenMetadataApi) {
    this.#api = api;
  }

  async put(ends: EdgeEnds, lineageDetails: EdgeDetails, tolerated: number[] = []): Promise<void> {
    const [fromEntity, toEntity] = [ends.from, ends.to].map(({ id, type }) => ({ id, type }));
    const edge = { fromEntity, toEntity, lineageDetails };

    this.#record(
      ends,
      lineageDetails,
      await this.#api.send('PUT', '/lineage', { edge }, tolerated),
    );
  }

  async delete(ends: EdgeEnds): Promise<void> {
    const { from, to } = ends;
    const path = `/lineage/${from.type}/${from.id}/${to.type}/${to.id}`;

    this.#record(ends, undefined, await this.#api.send('DELETE', path, undefined, [404]));
  }

  async confirm(): Promise<void> {
    if (this.#last === undefined) return;

    const { ends, details, reply } = this.#last;
    const stored = await readEdge(this.#api, ends);

    const isStored = details
      ? stored !== undefined && (stored.sqlQuery ?? '') === (details.sqlQuery ?? '')
      : stored === undefined;

    if (!isStored) throw this.#api.unrecognised(reply);
  }

  #record(ends: EdgeEnds, details: EdgeDetails | undefined, reply: Reply): void {
    if (!isSuccess(reply)) return;
    if (reply.body !== '') this.#api.read(reply, z.object({}));

    this.#last = { ends, details, reply };
  }
}
