import type { Properties } from '../../model/inventory.js';
import { countedWarning, type Note } from '../../model/notes.js';
import type { FieldSpec, Spec } from './spec.js';

const LONGEST_LABEL = 255;
const MOST_SYNONYMS = 10;

const DIGITS = ['decimal_places.type', 'decimal_places.places', 'hide_group_separator'];
const DATE = ['date_format', 'leading_zeros'];

const FORMAT_KEYS = new Map([
  ['number', [...DIGITS, 'abbreviation', 'currency_code']],
  ['currency', [...DIGITS, 'abbreviation', 'currency_code']],
  ['percentage', DIGITS],
  ['byte', DIGITS],
  ['date', DATE],
  ['date_time', [...DATE, 'time_format']],
]);

const LOSSES = {
  display_name_truncated: [
    'display name',
    `of a metric view's field, cut to ${LONGEST_LABEL} characters.`,
  ],
  synonym_truncated: ['synonym', `of a metric view's field, cut to ${LONGEST_LABEL} characters.`],
  synonym_invalid: ['synonym', "of a metric view's field, dropped for not being text."],
  synonyms_capped: [
    'synonym',
    `of a metric view's field, dropped for being past the first ${MOST_SYNONYMS}.`,
  ],
  format_key_unknown: ['format key', "of a metric view's field, dropped as unknown for its type."],
} as const;

type Entry = [key: string, value: unknown];
type Tally = (loss: keyof typeof LOSSES, count?: number) => void;

/** The spec as flat properties, under the keys that DataHub uses, and a count of what their limits cost. */
export function specProperties(spec: Spec): { properties: Properties; notes: Note[] } {
  const notes: Note[] = [];

  const tally: Tally = (loss, count = 1) => {
    const [unit, message] = LOSSES[loss];

    if (count > 0) notes.push(countedWarning(`metric_view_${loss}`, count, unit, message));
  };

  const ofField = (field: FieldSpec, more: Entry[] = []): Entry[] =>
    field.name === undefined
      ? []
      : under(`field.${field.name.toLowerCase()}`, [
          ...labels(field, tally),
          ...format(field, tally),
          ...more,
        ]);

  const materialization = typeof spec.materialization === 'object' ? spec.materialization : {};

  const entries = under('metric_view', [
    ['spec_version', spec.version],
    ['filter', spec.filter],
    ['joins', Array.isArray(spec.joins) && spec.joins.length > 0 ? spec.joins : undefined],
    ...under(
      'materialization',
      picked(materialization, ['schedule', 'mode', 'materialized_views']),
    ),
    ...[...spec.dimensions, ...spec.fields].flatMap((field) => ofField(field)),
    ...spec.measures.flatMap((measure) => ofField(measure, windows(measure))),
  ]);

  const given = entries.filter(
    ([, value]) => value !== undefined && value !== null && value !== '',
  );

  return {
    properties: Object.fromEntries(given.map(([key, value]) => [key, asText(value)])),
    notes,
  };
}

function labels({ display_name, synonyms }: FieldSpec, tally: Tally): Entry[] {
  const cut = (label: string, loss: keyof typeof LOSSES): string => {
    const characters = [...label];
    if (characters.length > LONGEST_LABEL) tally(loss);

    return characters.slice(0, LONGEST_LABEL).join('');
  };

  const listed: unknown[] = [synonyms ?? []].flat();
  const texts = listed.filter(
    (synonym): synonym is string => typeof synonym === 'string' && synonym.trim() !== '',
  );

  tally('synonym_invalid', listed.length - texts.length);
  tally('synonyms_capped', texts.length - MOST_SYNONYMS);

  return [
    ['display_name', display_name && cut(display_name, 'display_name_truncated')],
    [
      'synonyms',
      texts
        .slice(0, MOST_SYNONYMS)
        .map((synonym) => cut(synonym, 'synonym_truncated'))
        .join(','),
    ],
  ];
}

function format({ format = {} }: FieldSpec, tally: Tally): Entry[] {
  const known = ['type', ...(FORMAT_KEYS.get(asText(format.type)) ?? [])];

  const entries = Object.entries(format).flatMap(([key, value]): Entry[] =>
    key === 'decimal_places' && typeof value === 'object'
      ? under(key, Object.entries(value ?? {}))
      : [[key, value]],
  );
  const kept = entries.filter(([key]) => known.includes(key));

  tally('format_key_unknown', entries.length - kept.length);

  return under('format', kept);
}

function windows({ window }: FieldSpec): Entry[] {
  if (window.length > 1) return [['window', window]];

  return under('window', picked(window[0] ?? {}, ['order', 'range', 'semiadditive', 'offset']));
}

function picked(mapping: Record<string, unknown>, keys: string[]): Entry[] {
  return keys.map((key) => [key, mapping[key]]);
}

function under(prefix: string, entries: Entry[]): Entry[] {
  return entries.map(([key, value]) => [`${prefix}.${key}`, value]);
}

/** Booleans are spelled as DataHub's connector spells them, so that saved searches still match. */
function asText(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'True' : 'False';

  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}
