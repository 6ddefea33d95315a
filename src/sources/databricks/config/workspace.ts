import { readCertificate } from '../../../config/certificates.js';
import type { ConfigFile } from '../../../config/config-file.js';
import type { Environment } from '../../../config/environment.js';
import type { KeyPath } from '../../../config/validate.js';
import { isKind } from '../../../model/errors.js';
import { type NetworkSettings, networkSettings } from '../../../network/settings.js';
import {
  type Complain,
  type Credential,
  firstOf,
  hasCredential,
  toCredential,
} from './credential.js';
import { type HostIds, hostIdsOf, originOf } from './host-ids.js';
import type { UnityCatalogKeys } from './keys.js';
import { type DatabricksProfile, readProfile } from './profile.js';

export interface Workspace extends HostIds {
  /** Scheme, host and port. */
  origin: string;
  /** Without one, everything is read over REST. */
  warehouseId: string | undefined;
  credential: Credential;
  caCertificate: string | undefined;
  network: NetworkSettings;
}

const PLAIN_LOOPBACK = /^http:\/\/(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/;

/** The `warehouse_id` that overrides one which the environment or a profile names. */
export const NO_WAREHOUSE = 'none';

/** Applies Databricks' own precedence: the config, then the environment, then a profile. */
export function resolveWorkspace(keys: UnityCatalogKeys, file: ConfigFile, at: KeyPath): Workspace {
  const complain: Complain = (key, text) => file.error([...at, key], text);

  const variables = fromEnvironment(file.env);
  const layers = [fromConfig(keys), variables];
  const named = keys.profile ?? (file.env.DATABRICKS_CONFIG_PROFILE || undefined);

  const needsProfile =
    named !== undefined || !layers.some((layer) => layer.host || hasCredential(layer));
  const profile: DatabricksProfile = needsProfile ? loadProfile(named, file.env, complain) : {};

  // ARM_* is often set for other tools, so by itself it does not displace a profile's credential.
  const arm = fromArmVariables(file.env);
  if (hasCredential(variables)) Object.assign(variables, arm);
  layers.push(profile, arm);

  const origin = toOrigin(firstOf(layers, 'host'), complain);

  // A login to one workspace must not be sent to another, which the config or a variable names.
  const isOwnHost = originOf(profile.host ?? '') === origin;
  const login = isOwnHost ? profile.name : undefined;

  // Nor must its token, unless the config itself pairs the profile with that address.
  if (profile.host && !isOwnHost && keys.profile === undefined) profile.token = undefined;

  return {
    origin,
    warehouseId: toWarehouseId(firstOf(layers, 'warehouse_id'), complain),
    credential: toCredential(layers, { origin, profile: login, env: file.env, complain }),
    caCertificate: readCertificate(keys.ca_certificate_path, file, [...at, 'ca_certificate_path']),
    network: networkSettings(file.env),
    ...hostIdsOf(layers.filter(({ host }) => !host || originOf(host) === origin)),
  };
}

/** A second credential for a workspace, if the keys give one. The environment is not consulted. */
export function resolveOwnCredential(
  keys: Pick<UnityCatalogKeys, 'token' | 'client_id' | 'client_secret' | 'profile'>,
  origin: string,
  file: ConfigFile,
  at: KeyPath,
): Credential | undefined {
  const complain: Complain = (key, text) => file.error([...at, key], text);
  const context = { origin, profile: keys.profile, env: file.env, complain };

  if (keys.profile === undefined)
    return hasCredential(keys) ? toCredential([keys], context) : undefined;

  const profile = loadProfile(keys.profile, file.env, complain);

  if (profile.host && toOrigin(profile.host, complain) !== origin) {
    throw complain(
      'profile',
      `is for another host than ${origin}. Name a profile of this workspace.`,
    );
  }

  return toCredential([keys, profile], context);
}

export function secretOf({ credential }: Workspace): string | undefined {
  if (credential.kind === 'cli') return undefined;

  return credential.kind === 'token' ? credential.token : credential.clientSecret;
}

function fromConfig(keys: UnityCatalogKeys): DatabricksProfile {
  return {
    ...keys,
    host: keys.workspace_url,
    azure_client_id: keys.azure_auth?.client_id,
    azure_client_secret: keys.azure_auth?.client_secret,
    azure_tenant_id: keys.azure_auth?.tenant_id,
  };
}

export function fromEnvironment(env: Environment): DatabricksProfile {
  return {
    host: env.DATABRICKS_HOST,
    token: env.DATABRICKS_TOKEN,
    client_id: env.DATABRICKS_CLIENT_ID,
    client_secret: env.DATABRICKS_CLIENT_SECRET,
    auth_type: env.DATABRICKS_AUTH_TYPE,
    warehouse_id: env.DATABRICKS_WAREHOUSE_ID,
    workspace_id: env.DATABRICKS_WORKSPACE_ID,
    account_id: env.DATABRICKS_ACCOUNT_ID,
  };
}

function fromArmVariables(env: Environment): DatabricksProfile {
  return {
    azure_client_id: env.ARM_CLIENT_ID,
    azure_client_secret: env.ARM_CLIENT_SECRET,
    azure_tenant_id: env.ARM_TENANT_ID,
  };
}

function loadProfile(
  name: string | undefined,
  env: Environment,
  complain: Complain,
): DatabricksProfile {
  try {
    return readProfile(name, env);
  } catch (error) {
    throw isKind(error, 'usage') ? complain('profile', error.message) : error;
  }
}

function toOrigin(host: string | undefined, complain: Complain): string {
  if (host === undefined) {
    throw complain('workspace_url', 'is required. Set it, or DATABRICKS_HOST, or name a profile.');
  }

  const origin = originOf(host) ?? '';

  // Anywhere but on this machine, plain HTTP would show the token to the network.
  if (origin.startsWith('https:') || PLAIN_LOOPBACK.test(origin)) return origin;

  throw complain('workspace_url', 'must be an address such as https://name.cloud.databricks.com.');
}

function toWarehouseId(written: string | undefined, complain: Complain): string | undefined {
  if (written?.toLowerCase() === NO_WAREHOUSE) return undefined;

  // People paste the whole HTTP path from the warehouse's connection details.
  const id = written?.replace(/^\/?sql\/1\.0\/warehouses\/|\?.*/g, '');
  if (id === undefined || /^[\w-]+$/.test(id)) return id;

  throw complain(
    'warehouse_id',
    "is not a warehouse id. Use the last part of a SQL warehouse's HTTP path, here or in DATABRICKS_WAREHOUSE_ID.",
  );
}
