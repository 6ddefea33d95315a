import { z } from 'zod';
import { isKind, LakemapError } from '../../../model/errors.js';
import type { Reply } from '../../../network/send-request.js';
import { parseJson } from '../../../text/json.js';
import { BatchRefused, type SinkParts } from '../../sink.js';
import { isSuccess, type ServerRequest, SinkServer } from '../../sink-server.js';
import type { DataHubServer } from '../config/server.js';
import type { Aspect } from '../entity.js';

const configReply = z.object({
  noCode: z.literal('true'),
  versions: z
    .object({ 'acryldata/datahub': z.object({ version: z.string() }) })
    .optional()
    .catch(undefined),
});

const aspectReply = z.object({ aspect: z.record(z.string(), z.record(z.string(), z.unknown())) });

const rowsReply = z.object({
  value: z.object({ values: z.array(z.object({ aspect: z.object({ value: z.string() }) })) }),
});

/** Rest.li acknowledges a write with a value, and OpenAPI with a list of entities. */
const acknowledgement = z.union([z.object({ value: z.string() }), z.array(z.unknown())]);

/** The statuses that mean that one of a request's proposals is at fault. */
const REFUSALS = [400, 403, 413, 422];

/** A client for DataHub's metadata service (GMS). */
export class Gms {
  readonly name: string;
  readonly #server: SinkServer;

  constructor(settings: DataHubServer, parts: SinkParts) {
    this.name = `DataHub at ${new URL(settings.url).origin}`;

    this.#server = new SinkServer(
      {
        ...settings,
        target: { name: this.name, addressKey: 'server', caKey: 'ca_certificate_path' },
        headers: { 'x-restli-protocol-version': '2.0.0', ...settings.headers },
      },
      parts,
    );
  }

  /** Checks that the server really is GMS, and returns its version if it reports one. */
  async handshake(): Promise<string | undefined> {
    const reply = await this.#server.request({ method: 'GET', path: '/config' });
    const config = configReply.safeParse(parseJson(reply.body));

    if (isSuccess(reply) && config.success) {
      return config.data.versions?.['acryldata/datahub'].version;
    }
    if (reply.status === 403) throw this.#denial(reply);

    throw new LakemapError(
      'invalid',
      `${this.name} does not answer as its metadata server would (HTTP ${reply.status}). Set server to that, usually on port 8080, or to the web app's address with /api/gms after it.`,
    );
  }

  async write(request: ServerRequest): Promise<void> {
    const reply = await this.#server.request(request);

    if (REFUSALS.includes(reply.status)) throw new BatchRefused(this.#server.reasonOf(reply));

    if (!isSuccess(reply)) {
      throw new LakemapError(
        'invalid',
        `${this.name} takes no writes at ${request.path} (${this.#server.reasonOf(reply)}). Check the sink's server and endpoint. An old server needs mode: ASYNC.`,
      );
    }

    if (!acknowledgement.safeParse(parseJson(reply.body)).success)
      throw this.#server.unrecognised(reply, 'its metadata server');
  }

  /** Returns undefined if the server has no such entity, or the entity has no such aspect. */
  async read(urn: string, aspectName: string): Promise<Aspect | undefined> {
    const path = `/aspects/${encodeUrn(urn)}?aspect=${aspectName}&version=0`;
    const reply = await this.#server.request({ method: 'GET', path });

    if (reply.status === 404) return undefined;
    if (reply.status === 403) throw this.#denial(reply);

    const [aspect] = Object.values(aspectReply.safeParse(parseJson(reply.body)).data?.aspect ?? {});
    if (isSuccess(reply) && aspect) return aspect;

    throw new LakemapError(
      'invalid',
      `${this.name} gave no ${aspectName} for ${urn} (${this.#server.reasonOf(reply)}).`,
    );
  }

  /** The rows of a dataset's time-series aspect that have exactly this time. */
  async readRows(urn: string, aspect: string, time: number): Promise<unknown[]> {
    const range = { startTimeMillis: time, endTimeMillis: time, limit: 100 };

    const reply = await this.#server.request({
      method: 'POST',
      path: '/aspects?action=getTimeseriesAspectValues',
      body: JSON.stringify({ urn, entity: 'dataset', aspect, ...range }),
    });

    const rows = rowsReply.safeParse(parseJson(reply.body)).data?.value.values;
    if (isSuccess(reply) && rows) return rows.map((row) => parseJson(row.aspect.value));

    throw new BatchRefused(`Its ${aspect} cannot be read (${this.#server.reasonOf(reply)}).`);
  }

  /** Like `read`, but a denial refuses only the record that is being sent. */
  readForUpdate(urn: string, aspectName: string): Promise<Aspect | undefined> {
    return this.read(urn, aspectName).catch((error) => {
      throw isKind(error, 'denied') ? new BatchRefused(error.message) : error;
    });
  }

  #denial(reply: Reply): LakemapError {
    return new LakemapError(
      'denied',
      `${this.name} denies the request (${this.#server.reasonOf(reply)}). Check what the token's user may view.`,
    );
  }
}

/** Also escapes the characters that are legal in a URL but special to Rest.li. */
function encodeUrn(urn: string): string {
  return encodeURIComponent(urn).replace(
    /[()'!*]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}
