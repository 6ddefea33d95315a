import { wordSet } from '../naming/words.js';

/** Words that mean the same in any name. The config's synonyms of one word each join these. */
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

/** They come and go with a team's style: `is_paid` and `paid`, `created_at` and `created`. */
export const FILLERS = wordSet('is has at of the');

/** Nearly any table might have these, which a small estate is too small to show. */
export const COMMONPLACE_WORDS = wordSet(`
  id key code name description type status value
  created updated modified deleted active last by on date time timestamp`);

const LOADERS = /^(etl|elt|dbt|dwh?|cdc|ingest(ed|ion)?)_/i;
const LOAD_TIMES = /^(load|loaded|extract|extracted|synced)_(at|ts|dt|date|time|timestamp)$/i;

/** Loaders mark their own columns with an underscore. MongoDB's key and Spark's `_c0` are data. */
const UNDERSCORED = /^_(?!(id|c\d+)$)/i;

const INGESTION = new RegExp(
  [UNDERSCORED, LOADERS, LOAD_TIMES].map(({ source }) => source).join('|'),
  'i',
);

export function isIngestionColumn(name: string): boolean {
  return INGESTION.test(name);
}
