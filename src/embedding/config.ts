import { z } from 'zod';
import { withTextScalars } from '../config/config-text.js';
import { harvestKeys } from '../config/top-level-keys.js';
import { validate } from '../config/validate.js';

/** A file's scalars are all read as text. In code, flags and numbers can be themselves. */
type InCode<Keys> = Keys extends object
  ? { [Key in keyof Keys]: InCode<Keys[Key]> }
  : string extends Keys
    ? Keys | number | boolean
    : Keys;

/** What `lakemap.yml` holds, as an object. */
export type LakemapConfig = InCode<z.input<typeof harvestKeys>>;

/** Checks a config's keys and values, and gives it back as it was. It refuses an unknown key. */
export const configSchema: z.ZodType<LakemapConfig> = z
  .custom<LakemapConfig>()
  .superRefine((config, context) => {
    const result = validate(harvestKeys, withTextScalars(config));

    for (const { path, text } of [...(result.ok ? [] : result.errors), ...result.warnings]) {
      // An unknown key is only a warning in a file, but is an error here.
      const message = text.replace(/,( and)? ignored/, '');

      context.addIssue({ code: 'custom', path: [...path], message });
    }
  });
