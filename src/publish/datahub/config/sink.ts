import type { z } from 'zod';
import { flag, inAnyCase, section, text, wholeNumberBetween } from '../../../config/fields.js';
import type { Pipeline, SinkContext, SinkDestination } from '../../sink-config.js';
import { type DataHubServer, serverKeys, toDataHubServer } from './server.js';

export interface DataHubFileSettings extends SinkDestination {
  type: 'file';
  path: string;
  /** Whether each aspect is a string, as it is on the wire. */
  nestsJson: boolean;
  pipeline: Pipeline;
}

export interface DataHubRestSettings extends SinkDestination {
  type: 'datahub-rest';
  server: DataHubServer;
  api: 'RESTLI' | 'OPENAPI';
  /** Whether the server answers once a write is in its queue, and not yet in its database. */
  isQueued: boolean;
  proposalsPerRequest: number;
  requestsAtOnce: number;
  pipeline: Pipeline;
}

export const fileKeys = section({
  filename: text,
  legacy_nested_json_string: flag.default(false),
});

export const restKeys = section({
  ...serverKeys.shape,
  mode: inAnyCase(['ASYNC_BATCH', 'ASYNC', 'SYNC']).default('ASYNC_BATCH'),
  endpoint: inAnyCase(['RESTLI', 'OPENAPI']).default('RESTLI'),
  max_threads: wholeNumberBetween(1, 1000).default(15),
  max_per_batch: wholeNumberBetween(1, 200).default(100),
});

export function toRestSettings(
  keys: z.output<typeof restKeys>,
  context: SinkContext,
): DataHubRestSettings {
  const server = toDataHubServer(keys, context);
  const { origin, pathname } = new URL(server.url);

  return {
    type: 'datahub-rest',
    place: [origin, pathname],
    secrets: server.secrets,
    server,
    api: keys.endpoint,
    isQueued: keys.mode !== 'SYNC',
    proposalsPerRequest: keys.mode === 'ASYNC' ? 1 : keys.max_per_batch,
    requestsAtOnce: keys.mode === 'SYNC' ? 1 : keys.max_threads,
    pipeline: context.pipeline,
  };
}

export function toFileSettings(
  keys: z.output<typeof fileKeys>,
  { file, pipeline }: SinkContext,
): DataHubFileSettings {
  const path = file.resolvePath(keys.filename);

  return {
    type: 'file',
    place: [path],
    secrets: [],
    path,
    nestsJson: keys.legacy_nested_json_string,
    pipeline,
  };
}
