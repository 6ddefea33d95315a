import { z } from 'zod';
import { readCertificate, readPrivateKey } from '../../../config/certificates.js';
import {
  flag,
  numberBetween,
  optionalText,
  section,
  webAddress,
  wholeNumberBetween,
} from '../../../config/fields.js';
import { passwordsIn } from '../../../config/urls.js';
import type { TlsSettings } from '../../../network/trust.js';
import type { SinkContext } from '../../sink-config.js';
import type { SinkServerSettings } from '../../sink-server.js';

/** How to reach GMS, which is DataHub's metadata server. */
export interface DataHubServer extends Omit<SinkServerSettings, 'target'> {
  secrets: (string | undefined)[];
}

type Place = Pick<SinkContext, 'file' | 'at'>;

const headerValue = z
  .string()
  .trim()
  .regex(/^[\t\x20-\x7e]*$/, 'must be one line of ASCII, since it is sent as an HTTP header.');

/** A recipe's `datahub_api`, and the first half of a `datahub-rest` sink. */
export const serverKeys = section({
  server: webAddress,
  token: headerValue.optional(),
  timeout_sec: numberBetween(0.1, 3600).default(30),
  retry_status_codes: z.array(wholeNumberBetween(400, 599)).default([429, 500, 502, 503, 504]),
  retry_max_times: wholeNumberBetween(0, 100).default(4),
  extra_headers: z.record(z.string(), headerValue).default({}),
  ca_certificate_path: optionalText,
  client_certificate_path: optionalText,
  client_key_path: optionalText,
  disable_ssl_verification: flag.default(false),
});

export type ServerKeys = z.output<typeof serverKeys>;

export function toDataHubServer(keys: ServerKeys, place: Place): DataHubServer {
  const { file, at } = place;
  const ambientUrl = webAddress.safeParse(file.env.DATAHUB_GMS_URL).data;
  const written = keys.server ?? ambientUrl;

  if (written === undefined) {
    throw file.error(
      [...at, 'server'],
      "is required. Give it DataHub's address, such as http://localhost:8080, or set DATAHUB_GMS_URL to that.",
    );
  }

  const url = gmsUrl(written);

  // The environment's token is never shown to another server than the environment's.
  const isAmbient = ambientUrl === undefined || gmsUrl(ambientUrl) === url;
  const token = keys.token || (isAmbient && file.env.DATAHUB_GMS_TOKEN?.trim()) || undefined;
  const extra = extraHeaders(keys, place);

  return {
    url,
    headers: { ...(token !== undefined && { authorization: `Bearer ${token}` }), ...extra },
    timeoutMs: keys.timeout_sec * 1000,
    retries: keys.retry_max_times,
    retriedStatuses: keys.retry_status_codes,
    tls: tlsOf(keys, place),
    secrets: [token, ...passwordsIn(url), ...credentialsAmong(extra)],
  };
}

function gmsUrl(written: string): string {
  const url = new URL(written);
  if (url.hostname.endsWith('.acryl.io')) return `https://${url.hostname}/gms`;

  url.search = '';
  url.hash = '';

  return url.href.replace(/\/+$/, '');
}

function extraHeaders({ extra_headers }: ServerKeys, { file, at }: Place): Record<string, string> {
  return Object.fromEntries(
    Object.entries(extra_headers).map(([name, value]) => {
      if (/^[\w!#$%&'*+.^`|~-]+$/.test(name)) return [name.toLowerCase(), value];

      throw file.error(
        [...at, 'extra_headers'],
        'has a name that no HTTP header can have. Write each as "X-Name: value".',
      );
    }),
  );
}

/** With and without a scheme such as `Basic`. */
function credentialsAmong(headers: Record<string, string>): string[] {
  return Object.entries(headers)
    .filter(([name]) => /auth|cookie|credential|jwt|key|password|secret|token/.test(name))
    .flatMap(([, value]) => [value, value.replace(/^\w+ /, '')]);
}

function tlsOf(keys: ServerKeys, { file, at }: Place): TlsSettings {
  const read = (key: 'ca_certificate_path' | 'client_certificate_path'): string | undefined =>
    readCertificate(keys[key], file, [...at, key]);

  const certificate = read('client_certificate_path');

  // One file can hold both the certificate and its key.
  const key = readPrivateKey(keys.client_key_path ?? keys.client_certificate_path, file, [
    ...at,
    'client_key_path',
  ]);

  if (certificate === undefined && key !== undefined) {
    throw file.error([...at, 'client_key_path'], 'needs client_certificate_path beside it.');
  }

  return {
    caCertificate: read('ca_certificate_path'),
    client: certificate !== undefined && key !== undefined ? { certificate, key } : undefined,
    skipsVerification: keys.disable_ssl_verification,
  };
}
