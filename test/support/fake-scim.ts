export const SCIM_PATH = '/api/2.0/preview/scim/v2/';

const LIST_RESPONSE = 'urn:ietf:params:scim:api:messages:2.0:ListResponse';
const PAGE_SIZE = 2;

/** A workspace's SCIM lists, in pages shorter than were asked for. An empty list is left out. */
export class FakeScim {
  lists = { Groups: [], Users: [], ServicePrincipals: [] };
  /** If set, any other token is shown groups without their members. */
  adminToken = undefined;
  /** A large workspace cannot list its groups with their members in time. */
  isLarge = false;
  requests = [];
  /** Can answer a request with `{http, headers}`. */
  intercept = () => undefined;
  #validTokens;

  constructor(validTokens) {
    this.#validTokens = validTokens;
  }

  handle(request, response) {
    const { pathname, searchParams } = new URL(request.url, 'https://127.0.0.1');
    const token = request.headers.authorization?.replace('Bearer ', '');
    const [list, id] = pathname.slice(SCIM_PATH.length).split('/');
    const startIndex = Number(searchParams.get('startIndex') ?? 1);
    const call = { list, id, startIndex, token, at: Date.now() };

    this.requests.push(call);

    const fault = this.#validTokens.has(token) ? this.intercept(call) : { http: 403 };
    if (fault) return response.writeHead(fault.http, fault.headers).end();

    if (list === 'Me') return response.end(JSON.stringify({ userName: 'harvester' }));

    const isAdmin = this.adminToken === undefined || token === this.adminToken;
    const wantsMembers = searchParams.get('attributes')?.includes('members') ?? true;
    const shown = this.lists[list].map(({ members, ...resource }) =>
      isAdmin && wantsMembers && members?.length ? { ...resource, members } : resource,
    );

    if (id !== undefined) {
      const found = shown.find((resource) => resource.id === id);

      return response.writeHead(found ? 200 : 404).end(JSON.stringify(found ?? { status: '404' }));
    }

    if (this.isLarge && list === 'Groups' && wantsMembers) return response.writeHead(504).end();

    const page = shown.slice(startIndex - 1, startIndex - 1 + PAGE_SIZE);

    return response.end(
      JSON.stringify({
        schemas: [LIST_RESPONSE],
        totalResults: shown.length,
        startIndex,
        itemsPerPage: page.length,
        Resources: page.length > 0 ? page : undefined,
      }),
    );
  }
}
