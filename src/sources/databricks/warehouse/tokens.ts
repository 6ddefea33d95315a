import { z } from 'zod';
import type { Credential, Workspace } from '../../../config/databricks-workspace.js';
import { LakemapError } from '../../../model/errors.js';
import type { Secrets } from '../../../model/secrets.js';
import { classifyHttpStatus } from './http-errors.js';
import { fetchFromWorkspace } from './workspace-fetch.js';

export interface Token {
  value: string;
  renewAt: number;
  /** The workspace has taken it before, so a refusal now means that it has expired. */
  wasAccepted: boolean;
}

type ServicePrincipal = Extract<Credential, { kind: 'service-principal' }>;

/** The share of a token's life after which it is replaced, so that none expires in flight. */
const USEFUL_LIFE = 0.8;

const tokenReply = z.object({
  access_token: z.string().min(1),
  expires_in: z.coerce.number().catch(3600),
});

/**
 * The bearer token for a workspace. The driver's own OAuth refuses hosts that it does not know,
 * ignores a private certificate authority, and on Azure asks the wrong issuer.
 */
export class Tokens {
  readonly #workspace: Workspace;
  readonly #secrets: Secrets;
  #token: Token | undefined;
  #renewal: Promise<Token> | undefined;

  constructor(workspace: Workspace, secrets: Secrets) {
    this.#workspace = workspace;
    this.#secrets = secrets;
  }

  async current(): Promise<Token> {
    const { credential } = this.#workspace;
    if (credential.kind === 'token') {
      return { value: credential.token, renewAt: Number.POSITIVE_INFINITY, wasAccepted: false };
    }

    if (this.#token && Date.now() < this.#token.renewAt) return this.#token;

    this.#renewal ??= this.#request(credential).finally(() => {
      this.#renewal = undefined;
    });
    this.#token = await this.#renewal;

    return this.#token;
  }

  /** Drops a refused token, and says whether a new one stands a better chance. */
  discard(token: Token): boolean {
    token.renewAt = 0;

    return this.#workspace.credential.kind === 'service-principal' && token.wasAccepted;
  }

  async #request({ clientId, clientSecret }: ServicePrincipal): Promise<Token> {
    const { origin } = this.#workspace;
    const basic = Buffer.from(`${clientId}:${clientSecret}`).toString('base64');
    this.#secrets.add(basic);

    const { status, retryAfter, body } = await fetchFromWorkspace(this.#workspace, {
      path: '/oidc/v1/token',
      authorization: `Basic ${basic}`,
      form: new URLSearchParams({ grant_type: 'client_credentials', scope: 'all-apis' }),
    });

    if (status === 400 || status === 401 || status === 403) {
      throw new LakemapError(
        'invalid',
        `${origin} refused the service principal ${clientId} (HTTP ${status}). Check client_id and client_secret, and that the secret has not expired.`,
      );
    }
    if (status !== 200) throw classifyHttpStatus(status, retryAfter, `Signing in to ${origin}`);

    const reply = tokenReply.safeParse(body);
    if (!reply.success) {
      throw new LakemapError(
        'invalid',
        `${origin} answered a sign-in with no token. Check workspace_url.`,
      );
    }

    this.#secrets.add(reply.data.access_token);

    return {
      value: reply.data.access_token,
      renewAt: Date.now() + reply.data.expires_in * 1000 * USEFUL_LIFE,
      wasAccepted: false,
    };
  }
}
