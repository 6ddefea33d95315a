import { readFileSync } from 'node:fs';
import type { TLSConfig } from '@temporalio/client';
import type { Environment } from '../config/environment.js';
import { LakemapError, messageOf } from '../model/errors.js';

export interface TemporalEndpoint {
  address: string;
  apiKey?: string;
  tls?: TLSConfig | boolean;
  metadata?: Record<string, string>;
}

const HEADER_PREFIX = 'TEMPORAL_GRPC_META_';

/** Reads Temporal's standard variables. An empty one, as a compose file leaves it, is not set. */
export function endpointAt(address: string, env: Environment): TemporalEndpoint {
  const headers = Object.entries(env).flatMap(([name, value]) =>
    name.startsWith(HEADER_PREFIX) && value
      ? [[name.slice(HEADER_PREFIX.length).toLowerCase().replaceAll('_', '-'), value]]
      : [],
  );

  try {
    const apiKey = env.TEMPORAL_API_KEY || undefined;

    return { address, apiKey, tls: tlsOf(env), metadata: Object.fromEntries(headers) };
  } catch (error) {
    throw new LakemapError(
      'usage',
      `The TEMPORAL_* variables cannot be used (${messageOf(error)}). Check them.`,
    );
  }
}

function tlsOf(env: Environment): TLSConfig | false {
  const isOn = env.TEMPORAL_TLS
    ? ['1', 'true'].includes(env.TEMPORAL_TLS)
    : Object.keys(env).some((name) => /^TEMPORAL_(TLS_|API_KEY$)/.test(name) && env[name]);
  if (!isOn) return false;

  const crt = readPem(env, 'TEMPORAL_TLS_CLIENT_CERT');
  const key = readPem(env, 'TEMPORAL_TLS_CLIENT_KEY');

  return {
    serverNameOverride: env.TEMPORAL_TLS_SERVER_NAME || undefined,
    serverRootCACertificate: readPem(env, 'TEMPORAL_TLS_SERVER_CA_CERT'),
    clientCertPair: crt && key && { crt, key },
  };
}

function readPem(env: Environment, prefix: string): Buffer | undefined {
  const { [`${prefix}_PATH`]: path, [`${prefix}_DATA`]: data } = env;
  if (path && data) throw new Error(`${prefix}_PATH and ${prefix}_DATA are both set`);
  if (path) return readFileSync(path);

  return data ? Buffer.from(data) : undefined;
}
