import { keyOf, parseGlueCatalog, type TableName } from '../../../model/names.js';
import { BUILT_IN_VOCABULARY, isReasonAt, type Mark, marksAmong } from './vocabulary.js';
import { isNumber, plainWords, wordSet } from './words.js';

/** What the names of a catalog and a schema imply about the tables in them. */
export interface ParsedSchemaName {
  key: string;
  /** Those of both names. */
  words: string[];
  /** The words of the schema's name, without environments, tiers and other generic words. */
  subject: string[];
  /** `prod`, unless either name has a word for another environment. */
  environment: string;
  /** The two names with environment words removed. That leaves a catalog named `dev` empty. */
  withoutEnvironment: { catalog: string; schema: string };
  tier: string | null;
  marks: Mark[];
}

export const PRODUCTION = 'prod';

const ENVIRONMENTS = new Map(
  Object.entries({
    [PRODUCTION]: 'prod prd production live',
    dev: 'dev development nonprod entwicklung ontwikkeling desarrollo desenvolvimento sviluppo utveckling',
    test: 'test tst testing qa sit pruebas testes',
    uat: 'uat preprod acceptance acceptatie abnahme recette collaudo homologacao',
  }).flatMap(([name, words]) => [...wordSet(words)].map((word) => [word, name] as const)),
);

/** These words mean an environment in a catalog's name, but a layer in a schema's. */
const STAGING = wordSet('staging stage stg');

const TIERS = wordSet('bronze silver gold');
const GENERIC = wordSet('default public dbo main raw landing curated core mart marts db data');

export function parseSchemaName(
  { catalog, schema }: Omit<TableName, 'table'>,
  vocabulary = BUILT_IN_VOCABULARY,
): ParsedSchemaName {
  // AWS names a Glue catalog and the config names an instance prefix, so neither tells us anything.
  const inCatalog = parseGlueCatalog(catalog) ? [] : wordsOf(catalog.replace(/^.*:/, ''));
  const inSchema = wordsOf(schema);
  const words = [...inSchema, ...inCatalog];

  const environments = [
    ...words.flatMap((word) => ENVIRONMENTS.get(word) ?? []),
    ...(inCatalog.some((word) => STAGING.has(word)) ? ['staging'] : []),
  ];

  const isGeneric = (word: string): boolean =>
    [ENVIRONMENTS, STAGING, TIERS, GENERIC, vocabulary.inSchemas].some((set) => set.has(word));

  // `temp_staff` is about temporary staff.
  const isMark = (word: string): boolean => word !== 'temp' || inSchema.every(isGeneric);

  return {
    key: keyOf({ catalog, schema }),
    words,
    subject: inSchema.filter(
      (word, index) =>
        !isGeneric(word) && !isReasonAt(inSchema, index) && !isReasonAt(inSchema, index - 1),
    ),
    environment: environments.find((name) => name !== PRODUCTION) ?? PRODUCTION,
    withoutEnvironment: {
      catalog: inCatalog.filter((word) => !ENVIRONMENTS.has(word) && !STAGING.has(word)).join(' '),
      schema: inSchema.filter((word) => !ENVIRONMENTS.has(word)).join(' '),
    },
    tier: words.find((word) => TIERS.has(word)) ?? null,
    marks: [
      ...marksAmong(words.filter(isMark), vocabulary.inSchemas),
      ...inSchema.flatMap(phraseMark),
    ],
  };
}

/** dbt builds each pull request in a schema such as `dbt_cloud_pr_12_345`. */
function phraseMark(word: string, index: number, words: string[]): Mark[] {
  const next = words[index + 1] ?? '';
  if (word === 'pr' && isNumber(next)) return [{ word: `pr_${next}`, kind: 'scratch' }];

  return isReasonAt(words, index) ? [{ word: `${word}_${next}`, kind: 'backup' }] : [];
}

function wordsOf(name: string): string[] {
  return plainWords(name.replace(/(non|pre)[-_ ]prod/i, '$1prod'));
}
