import { Glue } from '@aws-sdk/client-glue';
import type { LakeFormation } from '@aws-sdk/client-lakeformation';
import type { S3 } from '@aws-sdk/client-s3';
import { STS } from '@aws-sdk/client-sts';
import type { Secrets } from '../../../credentials/secrets.js';
import { getOrCreate } from '../../../model/collections.js';
import { LakemapError } from '../../../model/errors.js';
import type { ReadWatcher } from '../../../model/reads.js';
import { ConnectionError } from '../../../network/connection-error.js';
import { waitFor } from '../../../network/waiting.js';
import { type AwsCall, classifyAwsError, isExpiry } from './errors.js';
import type { AwsCredentials, AwsSession, ClientSettings } from './session.js';

interface Services {
  glue: Glue;
  sts: STS;
  s3: S3;
  lakeformation: LakeFormation;
}

type Settings = ClientSettings & { credentials: AwsCredentials };

// Most configs need neither of the last two, and they are slow to load.
const FACTORIES: { [Name in keyof Services]: (settings: Settings) => Promise<Services[Name]> } = {
  glue: async (settings) => new Glue(settings),
  sts: async (settings) => new STS(settings),
  lakeformation: async (settings) =>
    new (await import('@aws-sdk/client-lakeformation')).LakeFormation(settings),
  s3: async (settings) =>
    new (await import('@aws-sdk/client-s3')).S3({
      ...settings,
      followRegionRedirects: true,
      forcePathStyle: Boolean(
        settings.endpoint ?? process.env.AWS_ENDPOINT_URL_S3 ?? process.env.AWS_ENDPOINT_URL,
      ),
    }),
};

/** The longest that the SDK waits between two of its own attempts. */
const SDK_BACK_OFF_MS = 20_000;

/** One reader's AWS clients. Every error that it throws is classified and redacted. */
export class AwsClients {
  readonly session: AwsSession;
  readonly #secrets: Secrets;
  readonly #watcher: ReadWatcher;
  readonly #clients = new Map<string, Promise<Services[keyof Services]>>();

  constructor(session: AwsSession, secrets: Secrets, watcher: ReadWatcher) {
    this.session = session;
    this.#secrets = secrets;
    this.#watcher = watcher;
  }

  /** Credentials that have expired are renewed, and the call made once more. */
  async call<Name extends keyof Services, Result>(
    service: Name,
    call: AwsCall & { region?: string },
    send: (client: Services[Name], options: { abortSignal: AbortSignal }) => Promise<Result>,
  ): Promise<Result> {
    const { attempts, timeoutMs } = this.session.access;
    const deadline = { ms: attempts * (timeoutMs + SDK_BACK_OFF_MS), subject: call.action };

    const attempt = async (mayRenew: boolean): Promise<Result> => {
      const credentials = await this.session.credentials();
      const client = await this.#client(service, call.region, credentials);

      this.#watcher.requested();

      return send(client, { abortSignal: this.#watcher.signal }).catch((error) => {
        if (!mayRenew || !isExpiry(error)) throw error;

        this.session.discard(credentials);

        return attempt(false);
      });
    };

    try {
      return await waitFor(attempt(true), this.#watcher, deadline);
    } catch (error) {
      this.#watcher.signal.throwIfAborted();

      throw this.#redacted(classifyAwsError(error, call, this.session.access), error);
    }
  }

  #redacted(fault: LakemapError, cause: unknown): LakemapError {
    if (!(fault instanceof ConnectionError)) {
      return new LakemapError(fault.kind, this.#secrets.redact(fault.message), { cause });
    }

    const problem = this.#secrets.redact(fault.diagnosis.problem);

    return new ConnectionError(fault.kind, { ...fault.diagnosis, problem }, { cause });
  }

  #client<Name extends keyof Services>(
    service: Name,
    region: string | undefined,
    credentials: AwsCredentials,
  ): Promise<Services[Name]> {
    const key = JSON.stringify([service, region, credentials]);

    // Given an expiry date, the SDK would try to renew the credentials itself.
    const { expiration, ...undated } = credentials;

    return getOrCreate(this.#clients, key, () =>
      FACTORIES[service]({ ...this.session.clientSettings(region), credentials: undated }),
    ) as Promise<Services[Name]>;
  }
}
