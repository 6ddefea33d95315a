import { z } from 'zod';
import { flag, section, text, webAddress, wholeNumberBetween } from '../../config/fields.js';
import type { SinkContext, SinkDestination } from '../sink-config.js';
import type { SinkServerSettings } from '../sink-server.js';
import { tokenServerKeys, toTokenServer } from '../token-server.js';

export interface OpenMetadataSettings extends SinkDestination {
  type: 'openmetadata';
  /** Its URL ends in `/api/v1`. */
  server: SinkServerSettings;
  /** What the server calls a service, by the name that it would have by default, in lower case. */
  serviceNames: ReadonlyMap<string, string>;
  /** What the server calls a Glue catalog, by its account. */
  databaseNames: ReadonlyMap<string, string>;
  /** Whether each optional kind of record is published. */
  includes: Record<'containers' | 'usage' | 'queries', boolean>;
}

const names = z
  .record(
    z.string(),
    text.max(256).refine((name) => !/::|["\n]/.test(name), 'cannot hold ::, " or a line break.'),
  )
  .default({});

export const openMetadataKeys = section({
  server: webAddress,
  ...tokenServerKeys.shape,
  timeout_sec: wholeNumberBetween(1, 3600).default(120),
  service_names: names,
  database_names: names,
  include_containers: flag.default(true),
  include_usage: flag.default(true),
  include_queries: flag.default(true),
});

export function toOpenMetadataSettings(
  keys: z.output<typeof openMetadataKeys>,
  context: SinkContext,
): OpenMetadataSettings {
  const { file, at } = context;

  if (keys.server === undefined) {
    throw file.error([...at, 'server'], 'is required. Give an address like http://localhost:8585.');
  }

  const services = Object.entries(keys.service_names);
  const repeat = services.find(
    ([, name], index) => services.findIndex(([, other]) => other === name) < index,
  );

  if (repeat) {
    throw file.error(
      [...at, 'service_names', repeat[0]],
      `two services are called ${repeat[1]}, so their tables could collide. Give each its own name.`,
    );
  }

  // People paste the address of the UI, or the connectors' `hostPort`, which ends in /api.
  const url = `${keys.server.replace(/(\/api(\/v1)?)?\/*$/, '')}/api/v1`;

  return {
    type: 'openmetadata',
    place: [url],
    secrets: [keys.token],
    server: toTokenServer(url, 'server', keys, context),
    serviceNames: new Map(services.map(([usual, name]) => [usual.toLowerCase(), name])),
    databaseNames: new Map(Object.entries(keys.database_names)),
    includes: {
      containers: keys.include_containers,
      usage: keys.include_usage,
      queries: keys.include_queries,
    },
  };
}
