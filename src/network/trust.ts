import { readFileSync } from 'node:fs';
import tls, { type SecureContext } from 'node:tls';
import { getOrCreate } from '../model/collections.js';
import { codeOf, LakemapError, messageOf } from '../model/errors.js';
import type { NetworkSettings } from './settings.js';

/** What one service needs beyond the machine's settings. Certificates and keys are PEM text. */
export interface TlsSettings {
  caCertificate?: string | undefined;
  client?: { certificate: string; key: string } | undefined;
  /** Applies to the service alone, never to a proxy on the way. */
  skipsVerification?: boolean | undefined;
}

/** Parsing the root authorities takes 40 ms, so each context is kept for the process. */
const contexts = new Map<string, SecureContext>();
const authorityFiles = new Map<string, string>();

export function secureContextFor(
  network: NetworkSettings,
  { caCertificate, client }: TlsSettings,
): SecureContext {
  const added = [readExtraAuthorities(network), caCertificate].filter((pem) => pem !== undefined);

  try {
    return getOrCreate(contexts, JSON.stringify([added, client]), () =>
      tls.createSecureContext({
        // Giving any authority makes Node drop its own, so those are given again.
        ca: added.length > 0 ? [...defaultAuthorities(), ...added] : undefined,
        cert: client?.certificate,
        key: client?.key,
      }),
    );
  } catch (error) {
    throw new LakemapError(
      'invalid',
      `The client certificate cannot be used (${codeOf(error) ?? messageOf(error)}). Give a certificate and its unencrypted key, both in PEM format.`,
    );
  }
}

/** Like Node, this ignores an unusable file. A later certificate failure then names the file. */
export function readExtraAuthorities({ extraCaPath }: NetworkSettings): string | undefined {
  if (extraCaPath === undefined) return undefined;

  try {
    const pem = getOrCreate(authorityFiles, extraCaPath, (path) => readFileSync(path, 'utf8'));

    return pem.includes('-----BEGIN ') ? pem : undefined;
  } catch {
    return undefined;
  }
}

/** Newer versions of Node can be told to trust the system's store, and can list what it holds. */
function defaultAuthorities(): readonly string[] {
  const { getCACertificates } = tls as { getCACertificates?: () => string[] };

  return getCACertificates?.() ?? tls.rootCertificates;
}
