import { z } from 'zod';
import { section, text } from '../../config/fields.js';
import { encodingNamed } from '../../text/encodings.js';
import { readKeys } from '../databricks/config/keys.js';
import type { UnityConfig } from '../databricks/config/reads.js';
import { glueMappingKeys } from '../glue/config/keys.js';

export const exportKeys = section({
  path: text,
  encoding: text
    .transform(encodingNamed)
    .pipe(z.string('must name an encoding, such as utf-8, windows-1252 or shift_jis.'))
    .default('utf-8'),
  memory_limit: text
    .regex(/^\d+(\.\d+)? ?[MG]i?B$/i, 'must be a size such as 512MB or 2GB.')
    .default('750MB'),
  ...readKeys.shape,
  ...glueMappingKeys,
});

export type ExportKeys = z.output<typeof exportKeys>;

export interface ExportFolder {
  path: string;
  /** The encoding of the files that have no byte-order mark. */
  encoding: string;
}

/** All that is needed to read an export's Unity Catalog files. */
export interface ExportConfig extends UnityConfig, ExportFolder {
  memoryLimit: string;
}
