import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConfigFile } from '../../../config/config-file.js';
import type { Environment } from '../../../config/environment.js';
import { readIniSections } from '../../../config/ini-file.js';
import type { KeyPath } from '../../../config/validate.js';
import { type NetworkSettings, networkSettings } from '../../../network/settings.js';
import { type AwsKeys, type AwsRole, awsRegion } from './keys.js';

export interface AwsAccess {
  region: string;
  endpoint: string | undefined;
  /** With neither keys nor a profile, the SDK looks for credentials itself. */
  keys: { accessKeyId: string; secretAccessKey: string; sessionToken?: string } | undefined;
  profile: string | undefined;
  /** Assumed in turn, starting from those credentials. */
  roles: AwsRole[];
  attempts: number;
  retryMode: 'standard' | 'adaptive';
  timeoutMs: number;
  network: NetworkSettings;
}

const LONGEST_CHAINED_SESSION = 3600;

export function resolveAwsAccess(keys: AwsKeys, file: ConfigFile, at: KeyPath): AwsAccess {
  const complain = (key: KeyPath, text: string): Error => file.error([...at, ...key], text);

  const { aws_access_key_id: accessKeyId, aws_secret_access_key: secretAccessKey } = keys;
  const roles = keys.aws_role ?? [];
  const region = keys.aws_region ?? ambientRegion(keys.aws_profile, file.env);

  if (region === undefined) {
    throw complain(['aws_region'], "is required. Set it, or AWS_REGION, or the profile's region.");
  }

  if (
    (accessKeyId ?? secretAccessKey ?? keys.aws_session_token) &&
    !(accessKeyId && secretAccessKey)
  ) {
    throw complain(
      [accessKeyId ? 'aws_secret_access_key' : 'aws_access_key_id'],
      'is required. Give both keys, or neither to use the usual AWS credentials.',
    );
  }

  for (const [hop, { DurationSeconds = 0 }] of roles.entries()) {
    if (hop > 0 && DurationSeconds > LONGEST_CHAINED_SESSION) {
      throw complain(
        ['aws_role', hop, 'DurationSeconds'],
        `AWS allows a chained role ${LONGEST_CHAINED_SESSION} at most. Lower it: sessions are renewed as needed.`,
      );
    }
  }

  return {
    region,
    endpoint: keys.aws_endpoint_url,
    keys:
      accessKeyId && secretAccessKey
        ? { accessKeyId, secretAccessKey, sessionToken: keys.aws_session_token }
        : undefined,
    profile: keys.aws_profile,
    roles,
    attempts: (keys.aws_retry_num ?? 5) + 1,
    retryMode: keys.aws_retry_mode === 'adaptive' ? 'adaptive' : 'standard',
    timeoutMs: (keys.read_timeout ?? 60) * 1000,
    network: networkFor(keys, file.env),
  };
}

/** The account in which the last role lives. */
export function accountOfRoles({ roles }: Pick<AwsAccess, 'roles'>): string | undefined {
  return roles.at(-1)?.RoleArn.split(':')[4];
}

function networkFor({ aws_proxy: proxies }: AwsKeys, env: Environment): NetworkSettings {
  const ambient = networkSettings(env);
  const name = 'aws_proxy';

  return {
    ...ambient,
    httpsProxy: proxies?.https ? { name, address: proxies.https } : ambient.httpsProxy,
    httpProxy: proxies?.http ? { name, address: proxies.http } : ambient.httpProxy,
  };
}

function ambientRegion(namedProfile: string | undefined, env: Environment): string | undefined {
  const fromProfile = (): unknown => {
    const profile = namedProfile ?? (env.AWS_PROFILE || 'default');
    const sections = readIniSections(env.AWS_CONFIG_FILE || join(homedir(), '.aws', 'config'));

    return (sections.get(`profile ${profile}`) ?? sections.get(profile))?.region;
  };

  return awsRegion.safeParse(env.AWS_REGION || env.AWS_DEFAULT_REGION || fromProfile()).data;
}
