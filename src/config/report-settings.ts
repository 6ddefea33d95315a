// The settings that answers depend on. Each run stores them, since commands are often run away from the config.

import { omitBy } from 'es-toolkit/object';
import { z } from 'zod';
import { type DuplicateSettings, LOWEST_THRESHOLD, SCORERS } from '../model/duplicates.js';
import { numberBetween, pattern, section, text } from './fields.js';

export interface ReportSettings {
  duplicates: DuplicateSettings;
  keep: string[];
  hold_tags: string[];
  price_per_tib_month: number;
  /** Undefined for the usual words. */
  sensitive_tags: string[] | undefined;
}

/** Only those that a config gives. `readSettings` fills in the rest. */
export type GivenSettings = Partial<ReportSettings>;

const weight = numberBetween(0, 1);

const words = z
  .array(
    text.regex(
      /^\p{L}+$/u,
      'must be one word, of letters only. Names are split at "_" and at digits.',
    ),
  )
  .default([]);

const duplicates = section({
  scorer: z.enum(SCORERS).default('weighted'),
  threshold: numberBetween(LOWEST_THRESHOLD, 1).default(0.5),
  weights: section({
    columns: weight.default(0.4),
    types: weight.default(0.25),
    name: weight.default(0.15),
    lineage: weight.default(0.2),
  })
    .refine(
      ({ columns, types, name }) => columns + types + name > 0,
      'leave nothing to score without lineage. Give columns, types or name a weight above 0.',
    )
    .prefault({}),
  synonyms: z.record(text, z.array(text)).default({}),
  words: section({ copy: words, archive: words }).prefault({}),
});

const cleanup = section({
  keep: z.array(pattern),
  hold_tags: z.array(text),
  price_per_tib_month: numberBetween(0, 100_000),
}).partial();

export const reportKeys = section({
  duplicates,
  cleanup,
  sensitive_tags: z.array(text, {
    error: 'must be a list, such as ["class.*", "sensitivity=phi"].',
  }),
}).partial();

export const DEFAULT_SETTINGS: ReportSettings = {
  duplicates: duplicates.parse({}),
  keep: [],
  hold_tags: [],
  // The list price of S3 Standard in US dollars: $0.023 for each GiB.
  price_per_tib_month: 23.55,
  sensitive_tags: undefined,
};

export function toGivenSettings({
  duplicates,
  cleanup,
  sensitive_tags,
}: z.output<typeof reportKeys>): GivenSettings {
  return omitBy({ duplicates, ...cleanup, sensitive_tags }, (value) => value === undefined);
}
