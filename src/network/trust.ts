import { readFileSync } from 'node:fs';
import tls, { type SecureContext } from 'node:tls';
import { codeOf, LakemapError, messageOf } from '../model/errors.js';
import type { NetworkSettings } from './settings.js';

/** What one service needs beyond the machine's settings. Certificates and keys are PEM text. */
export interface TlsSettings {
  caCertificate?: string | undefined;
  client?: { certificate: string; key: string } | undefined;
  /** Applies to the service alone, never to a proxy on the way. */
  skipsVerification?: boolean | undefined;
}

/** Naming any authority makes Node forget all the others, so they are all named again. */
export function secureContextFor(
  network: NetworkSettings,
  { caCertificate, client }: TlsSettings,
): SecureContext {
  const added = [readExtraAuthorities(network), caCertificate].filter((pem) => pem !== undefined);

  try {
    return tls.createSecureContext({
      ca: added.length > 0 ? [...defaultAuthorities(), ...added] : undefined,
      cert: client?.certificate,
      key: client?.key,
    });
  } catch (error) {
    throw new LakemapError(
      'invalid',
      `The client certificate cannot be used (${codeOf(error) ?? messageOf(error)}). Give a certificate and its unencrypted key, both in PEM format.`,
    );
  }
}

/** Like Node, this passes over a file that is of no use. A certificate failure then says so. */
export function readExtraAuthorities({ extraCaPath }: NetworkSettings): string | undefined {
  if (extraCaPath === undefined) return undefined;

  try {
    const pem = readFileSync(extraCaPath, 'utf8');

    return pem.includes('-----BEGIN ') ? pem : undefined;
  } catch {
    return undefined;
  }
}

/** Newer versions of Node can be told to trust the system's store, and say what is in it. */
function defaultAuthorities(): readonly string[] {
  const { getCACertificates } = tls as { getCACertificates?: () => string[] };

  return getCACertificates?.() ?? tls.rootCertificates;
}
