import { parseDocument } from 'yaml';
import { z } from 'zod';
import { joined, sql, startsQuery, type Term, toTerms } from '../terms.js';
import { type Token, tokenise, unquoted } from '../tokens.js';
import type { Feed } from './statement.js';

const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const fields = z.array(z.object({ name: text.optional(), expr: text })).nullish();

const Join = z.object({
  name: text,
  source: text,
  on: text.optional(),
  using: z.array(text).optional(),
  get joins() {
    return z.array(Join).nullish();
  },
});

const Spec = z.object({
  source: text,
  filter: text.nullish(),
  joins: z.array(Join).nullish(),
  dimensions: fields,
  fields,
  measures: fields,
});

type Join = z.infer<typeof Join>;
type Spec = z.infer<typeof Spec>;

/** The SELECTs with the same lineage as a metric view's YAML. There are none if it is masked or not valid. */
export function metricViewFeeds(body: Token): Feed[] {
  const yaml = body.text.startsWith('$')
    ? body.text.replace(/^\$\w*\$|\$\w*\$$/g, '')
    : unquoted(body);
  const spec = parseSpec(yaml);
  if (spec === undefined) return [];

  const joins = allJoins(spec.joins, 'source');
  const aliases = new Set(joins.map(({ name }) => name.toLowerCase()));
  const expression = (written: string): Term[] => withoutParents(termsOf(written), aliases);

  const conditions = [spec.filter ?? 'TRUE', ...joins.flatMap(conditionsOf)].map(
    (condition) => sql`(${expression(condition)})`,
  );

  // The joins are an outer scope, so that a bare name belongs to the main source if it can.
  const select = (list: Term[][]): Term[] => {
    const main = sql`SELECT ${joined(list)} FROM ${relation(spec.source, 'source')} WHERE ${joined(conditions, sql`AND`)}`;
    const outer = joined(joins.map(({ source, name }) => relation(source, name)));

    return joins.length === 0 ? main : sql`SELECT own.* FROM ${outer}, LATERAL (${main}) own`;
  };

  const named = new Map<string, Term[]>();
  const wildcards: Term[][] = [];

  for (const { name, expr } of [spec.dimensions, spec.fields, spec.measures].flatMap(
    (list) => list ?? [],
  )) {
    if (name === undefined) wildcards.push(expression(expr));
    else named.set(name.toLowerCase(), withEarlierFields(expression(expr), named, spec));
  }

  const feeds: Feed[] = [];

  if (wildcards.length > 0) feeds.push({ query: select(wildcards), naming: 'name' });
  if (named.size > 0) feeds.push({ query: select([...named.values()]), naming: [...named.keys()] });

  return feeds;
}

function parseSpec(yaml: string): Spec | undefined {
  const document = parseDocument(yaml, { uniqueKeys: false, logLevel: 'silent' });

  return document.errors.length === 0 ? Spec.safeParse(document.toJS()).data : undefined;
}

function allJoins(joins: Spec['joins'], parent: string): (Join & { parent: string })[] {
  return (joins ?? []).flatMap((join) => [{ ...join, parent }, ...allJoins(join.joins, join.name)]);
}

function conditionsOf({ name, parent, on, using = [] }: Join & { parent: string }): string[] {
  return on === undefined ? using.map((key) => `${parent}.${key} = ${name}.${key}`) : [on];
}

function termsOf(written: string): Term[] {
  return toTerms(tokenise(written));
}

function relation(source: string, alias: string): Term[] {
  const terms = termsOf(source);

  return sql`${startsQuery(terms[0]) ? sql`(${terms})` : terms} AS ${termsOf(alias)}`;
}

function nameOf(term: Term | undefined): string {
  return term?.kind === 'word' || term?.kind === 'name' ? unquoted(term).toLowerCase() : '';
}

/** A nested join is written `parent.child.column`, and here it has only its own alias. */
function withoutParents(terms: Term[], aliases: Set<string>): Term[] {
  const isParent = (at: number): boolean =>
    [at, at + 2].every((each) => aliases.has(nameOf(terms[each])) && terms[each + 1]?.key === '.');

  return terms.flatMap((term, at) => {
    if (term.kind === 'group') return { ...term, terms: withoutParents(term.terms, aliases) };
    if (isParent(at) || isParent(at - 1)) return [];

    return isParent(at - 2) ? { ...term, space: ' ' } : term;
  });
}

/** Puts an earlier field's expression in place of its name. A measure counts only inside MEASURE(). */
function withEarlierFields(terms: Term[], earlier: Map<string, Term[]>, spec: Spec): Term[] {
  return terms.flatMap((term, at) => {
    const [previous, next] = [terms[at - 1]?.key, terms[at + 1]?.key];

    if (term.kind === 'group') {
      const measure = previous === 'MEASURE' ? earlier.get(nameOf(term.terms[0])) : undefined;

      return { ...term, terms: measure ?? withEarlierFields(term.terms, earlier, spec) };
    }

    const field =
      previous === '.' || next === '.' || next === '(' ? undefined : earlier.get(nameOf(term));
    const isDimension =
      field && !spec.measures?.some(({ name }) => name?.toLowerCase() === nameOf(term));

    return isDimension ? sql`(${field})` : term;
  });
}
