import { z } from 'zod';
import type { LakemapError } from '../../model/errors.js';
import type { Reply } from '../../network/send-request.js';
import { parseJson } from '../../text/json.js';
import { BatchRefused } from '../sink.js';
import { isSuccess, type SinkServer } from '../sink-server.js';

export interface PatchOperation {
  op: 'add' | 'remove';
  path: string;
  value?: unknown;
}

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** The fields that every entity has in the reply to a GET or a single PUT. */
export const identity = z.object({ id: z.string(), fullyQualifiedName: z.string() });

export type Identity = z.output<typeof identity>;

/** The reply to a write is either the entity or an event that describes the change. */
const acknowledgement = z.union([z.object({ id: z.string() }), z.object({ entityId: z.string() })]);

export function byName(collection: string, fqn: string, query = ''): string {
  return `/${collection}/name/${encodeURIComponent(fqn)}${query && `?${query}`}`;
}

/** A client for OpenMetadata's REST API. A request that it rejects throws `BatchRefused`. */
export class OpenMetadataApi {
  readonly #server: SinkServer;

  constructor(server: SinkServer) {
    this.#server = server;
  }

  /** `tolerated` lists the failure statuses that the caller handles itself. */
  async send(
    method: Method,
    path: string,
    body?: unknown,
    tolerated: number[] = [],
  ): Promise<Reply> {
    const reply = await this.#server.request({
      method,
      path,
      headers: method === 'PATCH' ? { 'content-type': 'application/json-patch+json' } : {},
      body: body === undefined ? undefined : JSON.stringify(body),
    });

    if (isSuccess(reply) || tolerated.includes(reply.status)) return reply;

    throw new BatchRefused(this.reasonOf(reply));
  }

  /** Like `send`, but also checks that a successful reply acknowledges the write. */
  async write(...request: Parameters<OpenMetadataApi['send']>): Promise<Reply> {
    const reply = await this.send(...request);
    if (isSuccess(reply)) this.read(reply, acknowledgement);

    return reply;
  }

  /** Returns undefined only for a 404. */
  async find<Found>(path: string, shape: z.ZodType<Found>): Promise<Found | undefined> {
    const reply = await this.send('GET', path, undefined, [404]);

    return reply.status === 404 ? undefined : this.read(reply, shape);
  }

  async put(collection: string, body: object): Promise<Identity> {
    return this.read(await this.send('PUT', `/${collection}`, body), identity);
  }

  async patch(collection: string, fqn: string, operations: PatchOperation[]): Promise<void> {
    if (operations.length > 0) await this.write('PATCH', byName(collection, fqn), operations);
  }

  /** Not recursive, so the server keeps (with a 400) a parent that has someone else's children. */
  async deleteSoftly(collection: string, fqn: string): Promise<void> {
    const path = byName(collection, fqn, 'hardDelete=false&recursive=false');

    await this.write('DELETE', path, undefined, collection === 'tables' ? [404] : [400, 404]);
  }

  read<Found>(reply: Reply, shape: z.ZodType<Found>): Found {
    const parsed = shape.safeParse(parseJson(reply.body));
    if (parsed.success) return parsed.data;

    throw this.unrecognised(reply);
  }

  reasonOf(reply: Reply): string {
    return this.#server.reasonOf(reply);
  }

  unrecognised(reply: Pick<Reply, 'status'>): LakemapError {
    return this.#server.unrecognised(reply, "OpenMetadata's API");
  }
}
