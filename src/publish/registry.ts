import type { Sink, SinkParts } from './sink.js';
import type { SinkConfig } from './sink-config.js';

/** Makes a sink, and contacts nothing. Most configs need at most one, so each is loaded on demand. */
export async function createSink(config: SinkConfig, parts: SinkParts): Promise<Sink> {
  switch (config.type) {
    case 'datahub-rest':
      return new (await import('./datahub/delivery/rest-sink.js')).DataHubRestSink(config, parts);
    case 'file':
      return new (await import('./datahub/delivery/file-sink.js')).DataHubFileSink(config, parts);
    case 'openlineage':
      return new (await import('./openlineage/sink.js')).OpenLineageSink(config, parts);
    case 'openmetadata':
      return new (await import('./openmetadata/sink.js')).OpenMetadataSink(config, parts);
  }
}
