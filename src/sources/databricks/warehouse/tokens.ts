import type { Secrets } from '../../../credentials/secrets.js';
import type { Workspace } from '../config/workspace.js';
import { tokenFromCli } from './cli-tokens.js';
import { type IssuedToken, tokenFromEntra, tokenFromWorkspace } from './oauth-tokens.js';

export interface AccessToken {
  value: string;
  renewAt: number;
  /** When it was issued, if it replaced a refused token. */
  replacedAt: number | undefined;
  /** The warehouse has accepted it before, so a refusal there now means that it has expired. */
  wasAccepted: boolean;
  /** The same for REST, which accepts a token even if its principal may not use the warehouse. */
  wasAcceptedByRest: boolean;
  /** Until this time, a 403 that gives no reason is not blamed on this token. */
  trustedUntil: number;
}

/** The share of a token's life after which it is replaced, so that none expires in flight. */
const USEFUL_LIFE = 0.8;

/** A replacement that is refused this soon has not expired, so another would be refused too. */
const FRESH_MS = 60_000;

const DISCARDED = 0;

/**
 * The bearer token for a workspace. The driver's own OAuth refuses hosts that it does not know,
 * ignores a private certificate authority, and on Azure asks the wrong issuer.
 */
export class Tokens {
  readonly #workspace: Workspace;
  readonly #secrets: Secrets;
  #token: AccessToken | undefined;
  #renewal: Promise<AccessToken> | undefined;

  constructor(workspace: Workspace, secrets: Secrets) {
    this.#workspace = workspace;
    this.#secrets = secrets;
  }

  /** Callers that find the token due at the same time share one renewal. */
  async current(): Promise<AccessToken> {
    if (this.#token && Date.now() < this.#token.renewAt) return this.#token;

    this.#renewal ??= this.#renew().finally(() => {
      this.#renewal = undefined;
    });

    return this.#renewal;
  }

  /** Drops a refused token if a new one might be accepted, and returns whether it did. */
  discard(token: AccessToken, wasAccepted = token.wasAccepted): boolean {
    if (this.#workspace.credential.kind === 'token') return false;

    const isFresh = token.replacedAt !== undefined && Date.now() < token.replacedAt + FRESH_MS;
    if (isFresh && !wasAccepted) return false;

    token.renewAt = DISCARDED;

    return true;
  }

  async #renew(): Promise<AccessToken> {
    const { value, lifeMs } = await this.#issue();
    this.#secrets.add(value);

    this.#token = {
      value,
      renewAt: Date.now() + lifeMs * USEFUL_LIFE,
      replacedAt: this.#token?.renewAt === DISCARDED ? Date.now() : undefined,
      wasAccepted: false,
      wasAcceptedByRest: false,
      trustedUntil: 0,
    };

    return this.#token;
  }

  async #issue(): Promise<IssuedToken> {
    const { credential, origin } = this.#workspace;
    const secrets = this.#secrets;

    switch (credential.kind) {
      case 'token':
        return { value: credential.token, lifeMs: Number.POSITIVE_INFINITY };
      case 'service-principal':
        return tokenFromWorkspace(credential, this.#workspace, secrets);
      case 'entra':
        return tokenFromEntra(credential, this.#workspace, secrets);
      case 'cli':
        return tokenFromCli(credential, { origin, secrets, previous: this.#token?.value });
    }
  }
}
