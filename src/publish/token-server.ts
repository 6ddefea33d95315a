import type { z } from 'zod';
import { readCertificate } from '../config/certificates.js';
import { optionalText, section, wholeNumberBetween } from '../config/fields.js';
import type { SinkContext } from './sink-config.js';
import type { SinkServerSettings } from './sink-server.js';

/** The config keys of a server that takes a bearer token. */
export const tokenServerKeys = section({
  token: optionalText,
  timeout_sec: wholeNumberBetween(1, 3600).default(30),
  ca_certificate_path: optionalText,
});

/** `addressKey` is the config key that gave the URL, which error messages name. */
export function toTokenServer(
  url: string,
  addressKey: string,
  { token, timeout_sec, ca_certificate_path }: z.output<typeof tokenServerKeys>,
  { file, at }: SinkContext,
): SinkServerSettings {
  const caKey = 'ca_certificate_path';

  return {
    url,
    target: { name: new URL(url).origin, addressKey, caKey },
    headers: token === undefined ? {} : { authorization: `Bearer ${token}` },
    timeoutMs: timeout_sec * 1000,
    tls: { caCertificate: readCertificate(ca_certificate_path, file, [...at, caKey]) },
    retries: 2,
  };
}
