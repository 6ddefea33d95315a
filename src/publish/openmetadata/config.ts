import { z } from 'zod';
import { readCertificate } from '../../config/certificates.js';
import {
  flag,
  optionalText,
  section,
  text,
  webAddress,
  wholeNumberBetween,
} from '../../config/fields.js';
import type { SinkContext, SinkDestination } from '../sink-config.js';

export interface OpenMetadataSettings extends SinkDestination {
  type: 'openmetadata';
  /** It ends in `/api/v1`. */
  url: string;
  token: string | undefined;
  timeoutMs: number;
  caCertificate: string | undefined;
  /** What the server calls a service, by the name that it would have by default, in lower case. */
  serviceNames: ReadonlyMap<string, string>;
  /** What the server calls a Glue catalog, by its account. */
  databaseNames: ReadonlyMap<string, string>;
  includeContainers: boolean;
  includeUsage: boolean;
  includeQueries: boolean;
}

const names = z
  .record(
    z.string(),
    text.max(256).refine((name) => !/::|["\n]/.test(name), 'cannot hold ::, " or a line break.'),
  )
  .default({});

export const openMetadataKeys = section({
  server: webAddress,
  token: optionalText,
  timeout_sec: wholeNumberBetween(1, 3600).default(120),
  ca_certificate_path: optionalText,
  service_names: names,
  database_names: names,
  include_containers: flag.default(true),
  include_usage: flag.default(true),
  include_queries: flag.default(true),
});

export function toOpenMetadataSettings(
  keys: z.output<typeof openMetadataKeys>,
  { file, at }: SinkContext,
): OpenMetadataSettings {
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
    url,
    token: keys.token,
    timeoutMs: keys.timeout_sec * 1000,
    caCertificate: readCertificate(keys.ca_certificate_path, file, [...at, 'ca_certificate_path']),
    serviceNames: new Map(services.map(([usual, name]) => [usual.toLowerCase(), name])),
    databaseNames: new Map(Object.entries(keys.database_names)),
    includeContainers: keys.include_containers,
    includeUsage: keys.include_usage,
    includeQueries: keys.include_queries,
  };
}
