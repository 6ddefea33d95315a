import { z } from 'zod';
import type { ConfigFile } from '../config/config-file.js';
import { optionalText, section } from '../config/fields.js';
import type { KeyPath } from '../config/validate.js';
import { digest } from '../text/digest.js';
import { didYouMean } from '../text/suggest.js';
import {
  type DataHubFileSettings,
  type DataHubRestSettings,
  fileKeys,
  type Pipeline,
  restKeys,
  toFileSettings,
  toRestSettings,
} from './datahub/config/sink.js';
import {
  type OpenLineageSettings,
  openLineageKeys,
  toOpenLineageSettings,
} from './openlineage/config.js';
import {
  type OpenMetadataSettings,
  openMetadataKeys,
  toOpenMetadataSettings,
} from './openmetadata/config.js';

/** What every type of sink says of itself. */
export interface SinkDestination {
  /** Where its records go. The ledger starts again if this changes, so it holds no credential. */
  place: string[];
  secrets: (string | undefined)[];
}

export interface SinkContext {
  file: ConfigFile;
  /** Where the sink's `config` is in the file. */
  at: KeyPath;
  pipeline: Pipeline;
}

type SinkSettings =
  DataHubFileSettings | DataHubRestSettings | OpenLineageSettings | OpenMetadataSettings;

export type SinkConfig<Settings = SinkSettings> = Settings & {
  /** What people call it. */
  name: string;
  /** What the ledger calls it. */
  id: string;
};

const SINKS = [
  section({ name: optionalText, type: z.literal('datahub-rest'), config: restKeys.prefault({}) }),
  section({ name: optionalText, type: z.literal('file'), config: fileKeys }),
  section({
    name: optionalText,
    type: z.literal('openlineage'),
    config: openLineageKeys.prefault({}),
  }),
  section({
    name: optionalText,
    type: z.literal('openmetadata'),
    config: openMetadataKeys.prefault({}),
  }),
] as const;

/** What to do about the types of sink that only DataHub has. */
const INSTEAD = new Map([
  ['datahub-kafka', "Use datahub-rest with DataHub's address, which writes to the same queue."],
  ['console', 'Use file to see the records, or `lakemap publish --dry-run` to see what changes.'],
  ['blackhole', 'Remove the sink: with none, nothing is published.'],
]);

export const sinkKeys = z.discriminatedUnion('type', SINKS, {
  error: (issue) => (issue.code === 'invalid_union' ? explainType(issue.input) : undefined),
});

type SinkKeys = z.output<typeof sinkKeys>;

/** `pathOf` says where in the file the sink with an index is. */
export function toSinkConfigs(
  written: SinkKeys[],
  file: ConfigFile,
  pathOf: (index: number) => KeyPath,
  pipeline: Pipeline = {},
): SinkConfig[] {
  const sinks: SinkConfig[] = [];

  for (const [index, keys] of written.entries()) {
    const settings = toSettings(keys, { file, at: [...pathOf(index), 'config'], pipeline });
    const id = digest(JSON.stringify([keys.type, ...settings.place]));

    const isRepeat = written
      .slice(0, index)
      .some(({ type, name }) => type === keys.type && name === undefined);
    const name = keys.name ?? (isRepeat ? `${keys.type}-${index + 1}` : keys.type);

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

function toSettings(keys: SinkKeys, context: SinkContext): SinkSettings {
  switch (keys.type) {
    case 'datahub-rest':
      return toRestSettings(keys.config, context);
    case 'file':
      return toFileSettings(keys.config, context);
    case 'openlineage':
      return toOpenLineageSettings(keys.config, context);
    case 'openmetadata':
      return toOpenMetadataSettings(keys.config, context);
  }
}

function explainType(sink: unknown): string {
  const known: string[] = SINKS.map(({ shape }) => shape.type.value);
  const choices = `must be one of: ${known.join(', ')}.`;

  const type = z.object({ type: z.string().regex(/^[\w.-]{1,80}$/) }).safeParse(sink).data?.type;
  if (type === undefined) return choices;

  return `lakemap has no ${type} sink. ${INSTEAD.get(type) ?? `The type ${choices}${didYouMean(type, known)}`}`;
}
