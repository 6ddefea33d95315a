import { SqlError } from '../lineage.js';
import { findKeyword, joined, splitAt, sql, type Term, TermReader } from '../terms.js';

const JOIN_WORDS = 'JOIN INNER LEFT RIGHT FULL CROSS NATURAL SEMI ANTI'.split(' ');

/** The query so far. Filters can wait, since their order among joins does not affect lineage. */
interface Stage {
  from: Term[];
  filters: Term[][];
  orderings?: Term[];
}

/** Rewrites pipe syntax (`|>`), which the parser lacks, as nested SELECTs. */
export function withoutPipes(terms: Term[]): Term[] {
  if (!terms.some(({ key }) => key === '|>')) return terms;

  const [head = [], ...operators] = splitAt('|>', terms);

  const start =
    head[0]?.key === 'WITH' ? findKeyword(head, ['SELECT', 'FROM', 'TABLE', 'VALUES']) : 0;
  const first = head.slice(start);

  const isRelation =
    /^(FROM|TABLE)$/.test(first[0]?.key ?? '') && findKeyword(first, ['SELECT']) === first.length;
  const initial = isRelation ? { from: first.slice(1), filters: [] } : stageOver(first);

  return sql`${head.slice(0, start)} ${select(operators.reduce(apply, initial))}`;
}

function apply(stage: Stage, operator: Term[]): Stage {
  const reader = new TermReader(operator.slice(1));
  const key = operator[0]?.key ?? '';

  if (JOIN_WORDS.includes(key)) return { ...stage, from: sql`${stage.from} ${operator}` };

  switch (key) {
    case 'WHERE':
      return { ...stage, filters: [...stage.filters, sql`(${reader.until('WINDOW')})`] };
    case 'LIMIT':
    case 'OFFSET':
    case 'TABLESAMPLE':
      return { ...stage, filters: [...stage.filters, sql`TRUE`] };
    case 'ORDER':
    case 'DISTRIBUTE':
    case 'SORT':
    case 'CLUSTER':
      return { ...stage, orderings: [...(stage.orderings ?? []), ...operator] };
    case 'SELECT':
      return stageOver(sql`${select(stage, reader.until('WINDOW'))} ${reader.rest()}`);
    case 'EXTEND':
      return stageOver(select(stage, sql`*, ${reader.rest()}`), stage);
    case 'DROP':
      return stageOver(select(stage, sql`* EXCEPT (${reader.rest()})`), stage);
    case 'SET':
      return stageOver(
        select(stage, sql`* REPLACE (${joined(splitAt(',', reader.rest()).map(asReplacement))})`),
        stage,
      );
    case 'AS':
    case 'PIVOT':
    case 'UNPIVOT':
      return { from: sql`(${select(stage)}) ${operator}`, filters: [] };
    case 'AGGREGATE': {
      const aggregates = reader.until('GROUP');
      const keys = reader.takes('GROUP', 'BY') ? reader.rest() : [];

      const list = joined([keys, aggregates].filter((part) => part.length > 0));

      return stageOver(sql`SELECT ${list} FROM ${stage.from} ${where(stage)} GROUP BY ALL`);
    }
    case 'UNION':
    case 'INTERSECT':
    case 'EXCEPT':
    case 'MINUS':
      return stageOver(sql`${select(stage)} ${operator}`);
    default:
      throw new SqlError('syntax', 'A pipe operator is not known.');
  }
}

function select(stage: Stage, list = sql`*`): Term[] {
  return sql`SELECT ${list} FROM ${stage.from} ${where(stage)} ${stage.orderings ?? []}`;
}

function where({ filters }: Stage): Term[] {
  return filters.length > 0 ? sql`WHERE ${joined(filters, sql`AND`)}` : [];
}

/** Starts a new stage that selects from `query`. If `kept` had one table, its alias stays in scope. */
function stageOver(query: Term[], kept?: Stage): Stage {
  const last = kept?.from.at(-1);
  const isSingle = kept && findKeyword(kept.from, [...JOIN_WORDS, ',']) === kept.from.length;
  const alias = isSingle && (last?.kind === 'word' || last?.kind === 'name') ? [last] : [];

  return { from: sql`(${query}) ${alias}`, filters: [] };
}

function asReplacement([column, , ...value]: Term[]): Term[] {
  return sql`${value} AS ${column ? [column] : []}`;
}
