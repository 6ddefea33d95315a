import { z } from 'zod';
import type { ConfigFile } from '../../../config/config-file.js';
import { section, text } from '../../../config/fields.js';
import { validate } from '../../../config/validate.js';
import { listed } from '../../../text/phrases.js';
import { didYouMean } from '../../../text/suggest.js';
import { DEFINITIONS } from './definitions.js';
import type { Transformer, Transformers } from './transformer.js';

export const transformerKeys = z
  .array(section({ type: text, config: z.unknown().optional() }), {
    error: 'must be a list of {type, config}.',
  })
  .default([]);

export function toTransformers(
  entries: z.output<typeof transformerKeys>,
  file: ConfigFile,
): Transformers {
  const list: Transformer[] = [];
  const lacking: string[] = [];

  for (const [index, { type, config = {} }] of entries.entries()) {
    const definition = DEFINITIONS.get(type);

    if (definition === undefined) {
      lacking.push(type);
      continue;
    }

    // A misspelt key would leave tables without their owners or tags, so it is an error and no warning.
    const result = validate(definition, config);
    const [fault] = [...result.warnings, ...(result.ok ? [] : result.errors)];

    if (fault)
      throw file.error(
        ['transformers', index, 'config', ...fault.path],
        fault.text.replace(/, (and )?ignored/, ''),
      );
    if (result.ok) list.push(result.value);
  }

  if (lacking.length === 0) return { list };

  const refusal = `lakemap has no transformer ${listed(lacking)}, which may be what keeps a table private or owned. So nothing is sent to DataHub until it is removed from transformers, or replaced by one that docs/reference/sinks.md lists.${didYouMean(lacking[0] ?? '', [...DEFINITIONS.keys()])}`;
  file.warn(['transformers'], refusal);

  return { list, refusal };
}
