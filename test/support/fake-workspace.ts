import { FakeScim, SCIM_PATH } from './fake-scim.js';

export const TOKEN = 'dapi-marker-7f3a9c1e5b';
export const CLIENT = {
  client_id: 'b6f1c2d4-0000-4000-8000-000000000001',
  client_secret: 'dose-marker-91c4e8',
};

/** What a workspace serves beside its warehouse: OAuth, SCIM and the REST API. */
export class FakeWorkspace {
  validTokens = new Set([TOKEN]);
  tokensIssued = 0;
  /** What the REST API lists, or the status that it answers with instead. */
  lists = {};
  /** By full name: what REST gives for a table. */
  tables = {};
  scim = new FakeScim(this.validTokens);
  /** A `FakeRest`, for the whole REST API in place of `lists` and `tables`. */
  rest = undefined;

  isSignedIn(request) {
    return this.validTokens.has(request.headers.authorization?.replace('Bearer ', ''));
  }

  handleApi(request, bytes, response) {
    if (request.url === '/oidc/v1/token') return this.#issueToken(request, bytes, response);
    if (request.url.startsWith(SCIM_PATH)) return this.scim.handle(request, response);

    if (this.rest && request.url.startsWith('/api/')) return this.rest.handle(request, response);

    const list = /^\/api\/2\.1\/unity-catalog\/(\w+)/.exec(request.url)?.[1];
    if (!list) return response.writeHead(404).end();
    if (!this.isSignedIn(request)) return response.writeHead(403).end();

    return list === 'tables'
      ? this.#table(decodeURIComponent(request.url.split('?')[0].split('/').at(-1)), response)
      : this.#list(list, new URL(request.url, 'https://127.0.0.1').searchParams, response);
  }

  #table(name, response) {
    return response
      .writeHead(this.tables[name] ? 200 : 404)
      .end(JSON.stringify(this.tables[name] ?? {}));
  }

  /** One entry a page, with an empty page after the first, and an empty token on the last. */
  #list(name, query, response) {
    const entries = this.lists[name] ?? [];

    if (typeof entries === 'number') return response.writeHead(entries).end();
    if (!query.has('max_results')) return response.writeHead(400).end('{"error_code":"UC-PGRQD"}');

    const pages = entries.map((entry) => ({ [name]: [entry] })).toSpliced(1, 0, {});
    const at = Number(query.get('page_token') ?? 0);

    return response.end(
      JSON.stringify({ ...pages[at], next_page_token: at + 1 < pages.length ? `+${at + 1}` : '' }),
    );
  }

  #issueToken(request, body, response) {
    const expected = `Basic ${Buffer.from(`${CLIENT.client_id}:${CLIENT.client_secret}`).toString('base64')}`;

    if (
      request.headers.authorization !== expected ||
      String(body) !== 'grant_type=client_credentials&scope=all-apis'
    ) {
      return response.writeHead(401).end(JSON.stringify({ error: 'invalid_client' }));
    }

    this.tokensIssued += 1;
    const token = `oauth-marker-${this.tokensIssued}`;
    this.validTokens.add(token);

    return response.end(
      JSON.stringify({ access_token: token, token_type: 'Bearer', expires_in: 3600 }),
    );
  }
}
