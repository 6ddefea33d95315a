import { compact } from 'es-toolkit/array';
import type { Environment } from '../../../config/environment.js';
import { originOf } from './host-ids.js';
import type { UnityCatalogKeys } from './keys.js';
import type { DatabricksProfile } from './profile.js';

export interface ServicePrincipal {
  kind: 'service-principal';
  clientId: string;
  clientSecret: string;
}

export interface EntraPrincipal {
  kind: 'entra';
  clientId: string;
  clientSecret: string;
  tenantId: string;
  /** The origin that issues its tokens. */
  authority: string;
}

/** A login made by `databricks auth login`. The Databricks CLI keeps its secret. */
export interface CliLogin {
  kind: 'cli';
  program: string;
  /** Without one, the CLI finds the login by the workspace's host. */
  profile: string | undefined;
  env: Environment;
}

export type Credential =
  { kind: 'token'; token: string } | ServicePrincipal | EntraPrincipal | CliLogin;

export type Complain = (key: keyof UnityCatalogKeys, text: string) => Error;

interface Context {
  origin: string;
  /** The name of the profile in use, if that profile is for this workspace. */
  profile: string | undefined;
  env: Environment;
  complain: Complain;
}

/** Each `auth_type`, and how messages refer to its credential. */
const AUTH_TYPES = {
  pat: 'a token',
  'oauth-m2m': 'a service principal',
  'azure-client-secret': 'an Entra service principal',
  'databricks-cli': 'a login',
};

type AuthType = keyof typeof AUTH_TYPES;

const PUBLIC_AUTHORITY = 'https://login.microsoftonline.com';

const SOVEREIGN_AUTHORITIES: [RegExp, string][] = [
  [/\.databricks\.azure\.us$/, 'https://login.microsoftonline.us'],
  [/\.databricks\.azure\.cn$/, 'https://login.chinacloudapi.cn'],
];

/** The credential that layers of settings give. An earlier layer overrides a later one. */
export function toCredential(layers: DatabricksProfile[], context: Context): Credential {
  const { profile, env, complain } = context;

  switch (chooseAuthType(layers, complain)) {
    case 'pat':
      return toToken(layers, complain);
    case 'oauth-m2m':
      return toServicePrincipal(layers, complain);
    case 'azure-client-secret':
      return toEntraPrincipal(layers, context);
    case 'databricks-cli': {
      const program = env.DATABRICKS_CLI_PATH?.trim() || firstOf(layers, 'databricks_cli_path');

      return { kind: 'cli', program: program ?? 'databricks', profile, env };
    }
  }
}

export function firstOf(
  layers: DatabricksProfile[],
  key: Exclude<keyof DatabricksProfile, 'name'>,
): string | undefined {
  return layers.map((layer) => layer[key]?.trim()).find(Boolean);
}

export function hasCredential(layer: DatabricksProfile): boolean {
  return authTypesIn(layer).length > 0;
}

function authTypesIn(layer: DatabricksProfile): AuthType[] {
  return compact([
    layer.token && 'pat',
    (layer.client_id || layer.client_secret) && 'oauth-m2m',
    layer.azure_client_secret && 'azure-client-secret',
  ]);
}

/** The first layer that says anything about signing in decides how. */
function chooseAuthType(layers: DatabricksProfile[], complain: Complain): AuthType {
  const layer = layers.find((candidate) => candidate.auth_type || hasCredential(candidate)) ?? {};
  const given = authTypesIn(layer);
  const named = given.length > 1 ? firstOf(layers, 'auth_type') : layer.auth_type;

  if (named && Object.hasOwn(AUTH_TYPES, named)) return named as AuthType;

  if (named) {
    throw complain(
      'token',
      `auth_type ${named} is not supported. Use a token or a service principal, or run \`databricks auth login\`.`,
    );
  }
  if (given.length > 1) {
    throw complain(
      'token',
      `both ${given.map((type) => AUTH_TYPES[type]).join(' and ')} are given. Keep one, or set DATABRICKS_AUTH_TYPE to ${given.join(' or ')}.`,
    );
  }

  return given[0] ?? 'pat';
}

function toToken(layers: DatabricksProfile[], complain: Complain): Credential {
  const token = firstOf(layers, 'token');
  if (token && /^[!-~]+$/.test(token)) return { kind: 'token', token };

  throw complain(
    'token',
    token
      ? 'holds a space or another character that no token has. Copy it again.'
      : 'no credential was found. Set token, or client_id and client_secret, here or as DATABRICKS_TOKEN, DATABRICKS_CLIENT_ID and DATABRICKS_CLIENT_SECRET; or set azure_auth; or name a profile, such as one made by `databricks auth login`.',
  );
}

function toServicePrincipal(layers: DatabricksProfile[], complain: Complain): ServicePrincipal {
  const clientId = firstOf(layers, 'client_id');
  const clientSecret = firstOf(layers, 'client_secret');
  if (clientId && clientSecret) return { kind: 'service-principal', clientId, clientSecret };

  throw complain(
    clientId ? 'client_secret' : 'client_id',
    'is required. A service principal needs both client_id and client_secret.',
  );
}

function toEntraPrincipal(layers: DatabricksProfile[], context: Context): EntraPrincipal {
  const required = (key: 'client_id' | 'client_secret' | 'tenant_id'): string => {
    const value = firstOf(layers, `azure_${key}`);
    if (value) return value;

    throw context.complain(
      'azure_auth',
      `has no ${key}. Set it here, or as ARM_${key.toUpperCase()}, or as azure_${key} in the profile.`,
    );
  };

  const clientId = required('client_id');
  const clientSecret = required('client_secret');
  const tenantId = required('tenant_id');

  if (!/^\w[\w.-]*$/.test(tenantId)) {
    throw context.complain(
      'azure_auth',
      "has a tenant_id that is not a directory's id or domain. Copy it again.",
    );
  }

  return { kind: 'entra', clientId, clientSecret, tenantId, authority: toAuthority(context) };
}

function toAuthority({ origin, env, complain }: Context): string {
  const written = env.AZURE_AUTHORITY_HOST?.trim();
  if (!written) {
    return SOVEREIGN_AUTHORITIES.find(([hosts]) => hosts.test(origin))?.[1] ?? PUBLIC_AUTHORITY;
  }

  const authority = originOf(written);
  if (authority?.startsWith('https:')) return authority;

  throw complain(
    'azure_auth',
    `AZURE_AUTHORITY_HOST must be an address such as ${PUBLIC_AUTHORITY}.`,
  );
}
