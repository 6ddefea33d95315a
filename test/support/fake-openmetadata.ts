import { serveWorkspace } from './https-server.js';
import { onFinished } from './lifetime.js';
import { OpenMetadataCatalog, Refusal } from './openmetadata-catalog.js';

export const OPENMETADATA_TOKEN = 'openmetadata-marker-81ac';

/**
 * OpenMetadata's REST API over a catalog that keeps state.
 *
 * `intercept(call)` can answer with a status, or hold the request up. `afterwards(call)` can hold up
 * the reply to one that has taken effect.
 */
export class FakeOpenMetadata extends OpenMetadataCatalog {
  /** Every request, as `{method, path, query, body}`. */
  calls = [];
  hasBulk = true;
  intercept = () => undefined;
  afterwards = () => undefined;

  /** It lasts for one test. */
  static async start() {
    const fake = await FakeOpenMetadata.listen();
    onFinished(() => fake.close());

    return fake;
  }

  static async listen() {
    const fake = new FakeOpenMetadata();
    const server = await serveWorkspace((...exchange) => fake.#handle(...exchange));
    const { workspace_url, ca_certificate_path } = server.keys;

    fake.keys = { server: workspace_url, ca_certificate_path, token: OPENMETADATA_TOKEN };
    fake.close = server.close;

    return fake;
  }

  sink(keys = {}) {
    return { type: 'openmetadata', config: { ...this.keys, ...keys } };
  }

  /** The requests whose method and path match, as in `/^PUT \/lineage/`. */
  callsLike(pattern) {
    return this.calls.filter(({ method, path }) => pattern.test(`${method} ${path}`));
  }

  async #handle(request, bytes, response) {
    const url = new URL(request.url, 'https://localhost');
    const call = {
      method: request.method,
      path: url.pathname.replace(/^\/api\/v1/, ''),
      query: Object.fromEntries(url.searchParams),
      body: bytes.length > 0 ? JSON.parse(bytes) : undefined,
    };
    this.calls.push(call);

    const [status, body] = await this.#answer(call, request).catch((error) => {
      if (!(error instanceof Refusal)) throw error;

      return [error.code, { code: error.code, message: error.message }];
    });
    await this.afterwards(call);

    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  }

  async #answer(call, { url, headers }) {
    if (!url.startsWith('/api/v1/')) throw new Refusal(404, 'Not Found');
    if (call.path === '/system/version') return [200, { version: '1.13.0' }];

    if (headers.authorization !== `Bearer ${OPENMETADATA_TOKEN}`)
      throw new Refusal(401, 'Not Authorized');
    if (call.method === 'PATCH' && headers['content-type'] !== 'application/json-patch+json')
      throw new Refusal(415, 'Unsupported Media Type');

    const status = await this.intercept(call);
    if (status) throw new Refusal(status, 'Not this one.');

    for (const [pattern, answer] of this.#routes(call)) {
      const match = pattern.exec(`${call.method} ${call.path}`);
      if (match) return answer(...match.slice(1).map(decodeURIComponent));
    }

    throw new Refusal(404, 'Not Found');
  }

  #routes({ query, body }) {
    const ok = (result) => [200, result];

    return [
      [/^PUT \/lineage$/, () => ok(this.putEdge(body.edge))],
      [/^GET \/lineage\/getLineageEdge\/([^/]+)\/([^/]+)$/, (...ids) => ok(this.readEdge(...ids))],
      [/^GET \/lineage\/(\w+)\/name\/([^/]+)$/, (type, fqn) => ok(this.readGraph(`${type}s`, fqn))],
      [/^DELETE \/lineage\/\w+\/([^/]+)\/\w+\/([^/]+)$/, (...ids) => ok(this.deleteEdge(...ids))],
      [/^POST \/usage\/table\/name\/([^/]+)$/, (fqn) => [201, this.countUsage(fqn, body)]],
      [/^PUT \/queries\/([^/]+)\/usage$/, (id) => ok(this.attach(id, 'queryUsedIn', body))],
      [/^PUT \/queries\/([^/]+)\/usedBy$/, (id) => ok(this.attach(id, 'usedBy', body))],
      [/^PUT \/(\w+)\/bulk$/, (collection) => ok(this.#putInBulk(collection, body))],
      [
        /^GET \/tables$/,
        () => ok({ data: this.all('tables').slice(0, Number(query.limit ?? 10)) }),
      ],
      [/^GET \/(.+)\/name\/([^/]+)$/, (...named) => ok(this.read(...named, query))],
      [/^PATCH \/(.+)\/name\/([^/]+)$/, (...named) => ok(this.patch(...named, body))],
      [/^DELETE \/(.+)\/name\/([^/]+)$/, (...named) => ok(this.delete(...named, query))],
      [/^PUT \/((?:services\/)?\w+)$/, (collection) => ok(this.put(collection, body))],
    ];
  }

  #putInBulk(collection, requests) {
    if (!this.hasBulk) throw new Refusal(405, 'Method Not Allowed');
    if (!Array.isArray(requests)) throw new Refusal(400, 'A bare array is required.');

    const fqns = requests.map((request) => this.fqnFor(collection, request));
    if (new Set(fqns).size < fqns.length) throw new Refusal(400, 'A name comes twice.');

    const failedRequest = requests.flatMap((request, index) => {
      try {
        this.put(collection, request);

        return [];
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;

        return { request: fqns[index], message: error.message, status: 400 };
      }
    });
    const passed = requests.length - failedRequest.length;

    return {
      status: failedRequest.length === 0 ? 'success' : passed > 0 ? 'partialSuccess' : 'failure',
      numberOfRowsProcessed: requests.length,
      numberOfRowsPassed: passed,
      numberOfRowsFailed: failedRequest.length,
      failedRequest,
    };
  }
}
