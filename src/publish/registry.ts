import { z } from 'zod';
import type { ConfigFile } from '../config/config-file.js';
import { entryOf } from '../config/fields.js';
import type { KeyPath } from '../config/validate.js';
import { digest } from '../text/digest.js';
import { didYouMean } from '../text/suggest.js';
import { fileKeys, restKeys, toFileSettings, toRestSettings } from './datahub/config/sink.js';
import { openLineageKeys, toOpenLineageSettings } from './openlineage/config.js';
import { openMetadataKeys, toOpenMetadataSettings } from './openmetadata/config.js';
import type { Sink, SinkParts } from './sink.js';
import type { Pipeline, SinkConfig, SinkContext, SinkDestination } from './sink-config.js';

interface SinkDefinition<
  Keys extends z.ZodType = z.ZodType,
  Settings extends SinkDestination = SinkDestination,
> {
  type: Settings['type'];
  keys: Keys;
  configure(keys: z.output<Keys>, context: SinkContext): Settings;
  /** Contacts nothing. Most configs need at most one sink, so each one's code is loaded on demand. */
  create(config: SinkConfig<Settings>, parts: SinkParts): Promise<Sink>;
}

/** Every type of sink. A new one needs a folder beside these, and an entry here. */
const SINK_DEFINITIONS = [
  defineSink({
    type: 'datahub-rest',
    keys: restKeys.prefault({}),
    configure: toRestSettings,
    create: async (...args) => (await import('./datahub/delivery/rest-sink.js')).restSink(...args),
  }),
  defineSink({
    type: 'file',
    keys: fileKeys,
    configure: toFileSettings,
    create: async (...args) => (await import('./datahub/delivery/file-sink.js')).fileSink(...args),
  }),
  defineSink({
    type: 'openlineage',
    keys: openLineageKeys.prefault({}),
    configure: toOpenLineageSettings,
    create: async (...args) => (await import('./openlineage/sink.js')).openLineageSink(...args),
  }),
  defineSink({
    type: 'openmetadata',
    keys: openMetadataKeys.prefault({}),
    configure: toOpenMetadataSettings,
    create: async (...args) => (await import('./openmetadata/sink.js')).openMetadataSink(...args),
  }),
];

/** The platforms whose tables every sink knows how to name. A source on any other is refused. */
export const PUBLISHED_PLATFORMS = ['databricks', 'glue'];

/** What to use in place of the types of sink that only DataHub has. */
const INSTEAD = new Map([
  ['datahub-kafka', "Use datahub-rest with DataHub's address, which writes to the same queue."],
  ['console', 'Use file to see the records, or `lakemap publish --dry-run` to see what changes.'],
  ['blackhole', 'Remove the sink: with none, nothing is published.'],
]);

export const sinkKeys = entryOf(SINK_DEFINITIONS, explainType);

/** `pathOf` says where in the file the sink with an index is. */
export function toSinkConfigs(
  written: z.output<typeof sinkKeys>[],
  file: ConfigFile,
  pathOf: (index: number) => KeyPath,
  pipeline: Pipeline,
): SinkConfig[] {
  const sinks: SinkConfig[] = [];

  for (const [index, entry] of written.entries()) {
    const at = [...pathOf(index), 'config'];
    const settings = definitionOf(entry).configure(entry.config, { file, at, pipeline });
    const id = digest(JSON.stringify([entry.type, ...settings.place]));

    const isRepeat = written
      .slice(0, index)
      .some(({ type, name }) => type === entry.type && name === undefined);
    const name = entry.name ?? (isRepeat ? `${entry.type}-${index + 1}` : entry.type);

    if (sinks.some((other) => other.id === id)) {
      throw file.error(pathOf(index), 'leads to the same place as an earlier sink. Remove one.');
    }
    if (sinks.some((other) => other.name === name)) {
      throw file.error(
        [...pathOf(index), 'name'],
        `two sinks are called ${name}. Give each its own name.`,
      );
    }

    sinks.push({ ...settings, name, id });
  }

  return sinks;
}

export function createSink(config: SinkConfig, parts: SinkParts): Promise<Sink> {
  return definitionOf(config).create(config, parts);
}

/** Checks that a sink's keys, settings and factory agree. */
function defineSink<Keys extends z.ZodType, Settings extends SinkDestination>(
  definition: SinkDefinition<Keys, Settings>,
): SinkDefinition<Keys, Settings> {
  return definition;
}

/** The schema has already refused any type that is not registered. */
function definitionOf({ type }: { type: string }): SinkDefinition {
  return SINK_DEFINITIONS.find((definition) => definition.type === type) as SinkDefinition;
}

function explainType(sink: unknown): string {
  const known: string[] = SINK_DEFINITIONS.map(({ type }) => type);
  const choices = `must be one of: ${known.join(', ')}.`;

  const type = z.object({ type: z.string().regex(/^[\w.-]{1,80}$/) }).safeParse(sink).data?.type;
  if (type === undefined) return choices;

  return `lakemap has no ${type} sink. ${INSTEAD.get(type) ?? `The type ${choices}${didYouMean(type, known)}`}`;
}
