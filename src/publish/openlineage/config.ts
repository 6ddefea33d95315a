import type { z } from 'zod';
import { optionalText, section, text, webAddress } from '../../config/fields.js';
import type { SinkContext, SinkDestination } from '../sink-config.js';
import type { SinkServerSettings } from '../sink-server.js';
import { tokenServerKeys, toTokenServer } from '../token-server.js';

export interface OpenLineageSettings extends SinkDestination {
  type: 'openlineage';
  to: { path: string } | SinkServerSettings;
  jobNamespace: string;
  /** In place of `unitycatalog://<host>`. */
  unityNamespace: string | undefined;
}

export const openLineageKeys = section({
  filename: optionalText,
  url: webAddress,
  endpoint: text.default('api/v1/lineage'),
  ...tokenServerKeys.shape,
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
  context: SinkContext,
): OpenLineageSettings['to'] {
  const { file, at } = context;
  const { filename, url } = keys;

  if (filename !== undefined && url === undefined) return { path: file.resolvePath(filename) };
  if (filename !== undefined || url === undefined)
    throw file.error(at, 'needs either url or filename.');

  const base = url.replace(/\/+$/, '');
  const endpoint = `/${keys.endpoint.replace(/^\/+/, '')}`;

  return toTokenServer(base.endsWith(endpoint) ? base : base + endpoint, 'url', keys, context);
}
