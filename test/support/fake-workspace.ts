import { FakeRest, NAME_LISTS } from './fake-rest.js';
import { FakeScim, SCIM_PATH } from './fake-scim.js';
import { serveWorkspace } from './https-server.js';
import { onFinished } from './lifetime.js';

export const TOKEN = 'dapi-marker-7f3a9c1e5b';
export const CLIENT = {
  client_id: 'b6f1c2d4-0000-4000-8000-000000000001',
  client_secret: 'dose-marker-91c4e8',
};

/** What a workspace serves beside its warehouse: OAuth, SCIM and the REST API. */
export class FakeWorkspace {
  validTokens = new Set([TOKEN]);
  tokensIssued = 0;
  tokenSeconds = 3600;
  /** What the REST API lists, or the status that it answers with instead. */
  lists = {};
  /** By full name: what REST gives for a table. */
  tables = {};
  scim = new FakeScim(this.validTokens);
  /** A `FakeRest`, for the whole REST API in place of `lists` and `tables`. */
  rest = undefined;
  /** `{workspaceId, accountId}` makes it one of a unified host's workspaces. */
  unified = undefined;

  /** OAuth, SCIM and the whole REST API over an estate, with no warehouse. */
  static async withoutWarehouse(estate) {
    const workspace = new FakeWorkspace();
    const server = await serveWorkspace((...call) => workspace.handleApi(...call));
    const { warehouse_id: _, ...keys } = server.keys;

    onFinished(() => server.close());

    return Object.assign(workspace, { keys, rest: new FakeRest(estate) });
  }

  isSignedIn(request) {
    return this.validTokens.has(request.headers.authorization?.replace('Bearer ', ''));
  }

  handleApi(request, bytes, response) {
    if (/^\/(\.well-known|oidc)\//.test(request.url)) return this.#signIn(request, bytes, response);

    // A unified host sends a request that names no workspace to its sign-in page.
    if (this.unified && request.headers['x-databricks-org-id'] !== this.unified.workspaceId)
      return response.writeHead(200, { 'content-type': 'text/html' }).end('<title>Sign in</title>');

    if (request.url.startsWith(SCIM_PATH)) return this.scim.handle(request, response);

    if (this.rest && request.url.startsWith('/api/')) return this.rest.handle(request, response);

    const named = NAME_LISTS[request.url.split('?')[0]];
    if (named) return this.#names(named, request, response);

    const list = /^\/api\/2\.1\/unity-catalog\/(\w+)/.exec(request.url)?.[1];
    if (!list) return response.writeHead(404).end();
    if (!this.isSignedIn(request)) return response.writeHead(403).end();

    const { pathname, searchParams } = new URL(request.url, 'https://127.0.0.1');
    const name = decodeURIComponent(pathname.split('/').at(-1));

    if (list === 'tables') return this.#one(this.tables[name], response);

    return name === list
      ? this.#list(list, searchParams, response)
      : this.#one(
          this.lists[list]?.find((entry) => entry.name === name),
          response,
        );
  }

  #signIn(request, bytes, response) {
    const origin = `https://${request.headers.host}`;
    const rootFor = (account) => (this.unified ? `/oidc/accounts/${account}` : '/oidc');
    const root = rootFor(this.unified?.accountId);

    switch (request.url) {
      case '/.well-known/databricks-config':
        return response.end(JSON.stringify({ oidc_endpoint: origin + rootFor('{account_id}') }));
      case `${root}/.well-known/oauth-authorization-server`:
        return response.end(
          JSON.stringify({
            authorization_endpoint: `${origin}${root}/v1/authorize`,
            token_endpoint: `${origin}${root}/v1/token`,
          }),
        );
      case `${root}/v1/token`:
        return this.#issueToken(request, bytes, response);
      default:
        return response.writeHead(404).end();
    }
  }

  #names({ list, member }, request, response) {
    if (!this.isSignedIn(request)) return response.writeHead(403).end();

    return this.#list(
      list,
      new URL(request.url, 'https://127.0.0.1').searchParams,
      response,
      member,
    );
  }

  #one(entry, response) {
    return response.writeHead(entry ? 200 : 404).end(JSON.stringify(entry ?? {}));
  }

  /** One entry a page, with an empty page after the first, and an empty token on the last. */
  #list(name, query, response, member = name) {
    const entries = this.lists[name] ?? [];

    if (typeof entries === 'number') return response.writeHead(entries).end();
    if (!query.has('max_results') && !query.has('page_size'))
      return response.writeHead(400).end('{"error_code":"UC-PGRQD"}');

    const pages = entries.map((entry) => ({ [member]: [entry] })).toSpliced(1, 0, {});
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
      JSON.stringify({ access_token: token, token_type: 'Bearer', expires_in: this.tokenSeconds }),
    );
  }
}
