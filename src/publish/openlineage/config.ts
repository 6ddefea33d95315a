import type { z } from 'zod';
import { readCertificate } from '../../config/certificates.js';
import {
  optionalText,
  section,
  text,
  webAddress,
  wholeNumberBetween,
} from '../../config/fields.js';
import type { SinkContext, SinkDestination } from '../sink-config.js';

export interface Receiver {
  url: string;
  token: string | undefined;
  timeoutMs: number;
  caCertificate: string | undefined;
}

export interface OpenLineageSettings extends SinkDestination {
  type: 'openlineage';
  to: { path: string } | Receiver;
  jobNamespace: string;
  /** In place of `unitycatalog://<host>`. */
  unityNamespace: string | undefined;
}

export const openLineageKeys = section({
  filename: optionalText,
  url: webAddress,
  endpoint: text.default('api/v1/lineage'),
  token: optionalText,
  timeout_sec: wholeNumberBetween(1, 3600).default(30),
  ca_certificate_path: optionalText,
  namespace: text.default('lakemap'),
  unity_namespace: optionalText,
});

export function toOpenLineageSettings(
  keys: z.output<typeof openLineageKeys>,
  context: SinkContext,
): OpenLineageSettings {
  const to = destinationOf(keys, context);

  return {
    type: 'openlineage',
    place: ['path' in to ? to.path : to.url],
    secrets: [keys.token],
    to,
    jobNamespace: keys.namespace,
    unityNamespace: keys.unity_namespace,
  };
}

function destinationOf(
  keys: z.output<typeof openLineageKeys>,
  { file, at }: SinkContext,
): OpenLineageSettings['to'] {
  const { filename, url } = keys;

  if (filename !== undefined && url === undefined) return { path: file.resolvePath(filename) };
  if (filename !== undefined || url === undefined)
    throw file.error(at, 'needs either url or filename.');

  const base = url.replace(/\/+$/, '');
  const endpoint = `/${keys.endpoint.replace(/^\/+/, '')}`;

  return {
    url: base.endsWith(endpoint) ? base : base + endpoint,
    token: keys.token,
    timeoutMs: keys.timeout_sec * 1000,
    caCertificate: readCertificate(keys.ca_certificate_path, file, [...at, 'ca_certificate_path']),
  };
}
