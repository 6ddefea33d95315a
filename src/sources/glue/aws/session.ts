import {
  getDefaultRoleAssumer,
  getDefaultRoleAssumerWithWebIdentity,
  STS,
} from '@aws-sdk/client-sts';
import { fromNodeProviderChain } from '@aws-sdk/credential-providers';
import type { Secrets } from '../../../credentials/secrets.js';
import { LakemapError } from '../../../model/errors.js';
import { type Agents, sharedAgents } from '../../../network/agents.js';
import { ConnectionError } from '../../../network/connection-error.js';
import type { AwsAccess } from '../config/aws-access.js';
import type { AwsRole } from '../config/keys.js';
import { classifyAwsError } from './errors.js';

export interface AwsCredentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
  expiration?: Date;
}

export interface ClientSettings {
  region: string;
  endpoint: string | undefined;
  maxAttempts: number;
  retryMode: string;
  requestHandler: { socketTimeout: number } & Agents;
}

const RENEW_BEFORE_MS = 300_000;

// On Node 20 the SDK would print a warning, outside our log, about its own future versions.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

/** A source's credentials, shared by all of a worker's shards and renewed along the whole chain. */
export class AwsSession {
  readonly access: AwsAccess;
  readonly #secrets: Secrets;
  #current: AwsCredentials | undefined;
  #renewal: Promise<AwsCredentials> | undefined;

  constructor(access: AwsAccess, secrets: Secrets) {
    this.access = access;
    this.#secrets = secrets;
  }

  /**
   * Every client takes these, so that the endpoint and the proxy apply to them all. No client may
   * be destroyed, since that would destroy the shared agents too.
   */
  clientSettings(region = this.access.region): ClientSettings {
    const { endpoint, attempts, retryMode, timeoutMs, network } = this.access;

    // The agents limit the time to connect. The SDK's own limit would hide that a proxy is at fault.
    const requestHandler = { socketTimeout: timeoutMs, ...sharedAgents(network) };

    return { region, endpoint, maxAttempts: attempts, retryMode, requestHandler };
  }

  async credentials(): Promise<AwsCredentials> {
    const expiresAt = this.#current?.expiration?.getTime() ?? Number.POSITIVE_INFINITY;
    if (this.#current && Date.now() < expiresAt - RENEW_BEFORE_MS) return this.#current;

    this.#renewal ??= this.#signIn().finally(() => {
      this.#renewal = undefined;
    });
    this.#current = await this.#renewal;

    return this.#current;
  }

  /** Forgets credentials that AWS says have expired, whatever their expiry date. */
  discard(expired: AwsCredentials): void {
    if (this.#current === expired) this.#current = undefined;
  }

  async #baseCredentials(): Promise<AwsCredentials> {
    const { keys, profile } = this.access;
    const settings = this.clientSettings();

    // The source's region and endpoint are for STS alone. Single sign-on has its own.
    const { region: _region, endpoint: _endpoint, ...transport } = settings;

    try {
      return this.#registerSecrets(
        keys ??
          (await fromNodeProviderChain({
            profile,
            ignoreCache: true,
            clientConfig: transport,
            roleAssumer: getDefaultRoleAssumer(settings),
            roleAssumerWithWebIdentity: getDefaultRoleAssumerWithWebIdentity(settings),
          })()),
      );
    } catch (error) {
      throw classifyAwsError(error, { action: 'signing in' }, this.access);
    }
  }

  async #signIn(): Promise<AwsCredentials> {
    let credentials = await this.#baseCredentials();
    for (const role of this.access.roles) credentials = await this.#assume(role, credentials);

    return credentials;
  }

  async #assume(role: AwsRole, credentials: AwsCredentials): Promise<AwsCredentials> {
    const sts = new STS({ ...this.clientSettings(), credentials });

    try {
      const { Credentials: issued } = await sts.assumeRole(role);

      if (!issued?.AccessKeyId || !issued.SecretAccessKey) {
        throw new LakemapError(
          'invalid',
          `STS gave no credentials for ${role.RoleArn}. Check aws_endpoint_url.`,
        );
      }

      return this.#registerSecrets({
        accessKeyId: issued.AccessKeyId,
        secretAccessKey: issued.SecretAccessKey,
        sessionToken: issued.SessionToken,
        expiration: issued.Expiration,
      });
    } catch (error) {
      const fault = classifyAwsError(
        error,
        { action: 'sts:AssumeRole', subject: role.RoleArn },
        this.access,
      );

      // A refused role must fail the whole source. A denial would be blamed on one database.
      if (fault.kind !== 'denied' && fault.kind !== 'missing') throw fault;

      throw fault instanceof ConnectionError
        ? new ConnectionError('invalid', fault.diagnosis)
        : new LakemapError('invalid', fault.message);
    }
  }

  #registerSecrets(credentials: AwsCredentials): AwsCredentials {
    this.#secrets.add(credentials.secretAccessKey);
    this.#secrets.add(credentials.sessionToken);

    return { ...credentials };
  }
}
