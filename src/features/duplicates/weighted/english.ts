import { wordSet } from '../naming/words.js';

/** Synonyms that apply to single words in any name. One-word synonyms from the config are added. */
export const WORD_SYNONYMS: Record<string, string[]> = {
  account: ['acct'],
  address: ['addr'],
  amount: ['amt'],
  code: ['cd'],
  count: ['cnt'],
  customer: ['client', 'cust'],
  date: ['dt'],
  department: ['dept'],
  description: ['desc', 'descr'],
  id: ['identifier'],
  name: ['nm'],
  number: ['num', 'no', 'nbr'],
  organization: ['organisation', 'org'],
  percent: ['pct', 'percentage'],
  quantity: ['qty'],
  student: ['pupil', 'learner'],
  supplier: ['vendor'],
  timestamp: ['ts'],
  transaction: ['txn', 'trx'],
};

/** Stop words, which vary with a team's style: `is_paid` is `paid`, and `created_at` is `created`. */
export const STOP_WORDS = wordSet('is has at of the');

/** Words that almost any table might have. A small estate has too few tables to reveal that. */
export const COMMONPLACE_WORDS = wordSet(`
  id key code name description type status value
  created updated modified deleted active last by on date time timestamp`);

const LOADERS = /^(etl|elt|dbt|dwh?|cdc|ingest(ed|ion)?)_/i;
const LOAD_TIMES = /^(load|loaded|extract|extracted|synced)_(at|ts|dt|date|time|timestamp)$/i;

/** Loaders prefix their columns with an underscore, but MongoDB's `_id` and Spark's `_c0` are data. */
const UNDERSCORED = /^_(?!(id|c\d+)$)/i;

const INGESTION = new RegExp(
  [UNDERSCORED, LOADERS, LOAD_TIMES].map(({ source }) => source).join('|'),
  'i',
);

export function isIngestionColumn(name: string): boolean {
  return INGESTION.test(name);
}
