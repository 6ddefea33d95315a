import { compact, uniqBy } from 'es-toolkit/array';
import type { Table } from '../../model/inventory.js';
import type { MetricField } from '../../model/metric-views.js';
import { backtick } from '../../model/names.js';
import { analyser } from '../../sql/analyser.js';
import type { ColumnName, ExpressionNames } from '../../sql/lineage.js';
import type { SourceNode } from './sources.js';
import type { FieldSpec, JoinSpec, Spec } from './spec.js';

export interface TracedField extends MetricField {
  from: ColumnName[];
  /** Something in its expression could not be traced. */
  hasGap: boolean;
}

interface Entry {
  spec: FieldSpec;
  kind: MetricField['kind'];
  /** Undefined if its expression is missing or broken. */
  names: ExpressionNames | undefined;
}

/** A metric view's dimensions and measures in order, each with the columns that its values come from. */
export async function traceFields(
  spec: Spec,
  main: SourceNode,
  view: Table,
): Promise<TracedField[]> {
  const entries = [
    ...(await toEntries([...spec.dimensions, ...spec.fields], 'dimension')),
    ...(await toEntries(spec.measures, 'measure')),
  ];

  const parameters = spec.parameters.map(({ name }) => name.toLowerCase());
  const fields = new Map<string, TracedField>();

  const isAnotherMeasure = (name: string, { spec: own }: Entry): boolean =>
    spec.measures.some((measure) => measure !== own && measure.name?.toLowerCase() === name);

  const lookUp = (path: string[]): ColumnName[] | undefined => {
    const [node, [column = '']] = follow(path, main);
    if (node) return node.trace(column);
    if (main.columns?.includes(column)) return main.trace(column);
    if (parameters.includes(column)) return [];

    const found =
      fields.get(column)?.from ?? main.trace(column) ?? onlyJoinWith(column, main)?.trace(column);

    // By the YAML's rules, a bare name that no join is known to have belongs to the main source.
    const isUnclaimed = !allJoins(main).some(({ columns }) => columns?.includes(column));

    return found ?? (isUnclaimed ? main.assume?.(column) : undefined);
  };

  for (const entry of entries.flatMap((each) => expanded(each, entries, main, view))) {
    const { references = [], measures: named = [] } = entry.names ?? {};

    // In a view over another metric view, MEASURE() can also name one of that view's measures.
    const measures = named.filter((name) => isAnotherMeasure(name, entry));
    const found = withoutOneOfEach(references, measures).map(lookUp);

    fields.set(entry.spec.name?.toLowerCase() ?? '', {
      ...described(entry),
      measures,
      from: found.flatMap((columns) => columns ?? []),
      hasGap:
        entry.names === undefined || entry.names.hasSubquery === true || found.includes(undefined),
    });
  }

  return [...fields.values()].map((field) => withMeasuresFollowed(field, fields));
}

/** The columns that a filter and some joins compare. A bare name may be that of any source. */
export async function traceConditions(
  filter: string | undefined,
  joins: JoinSpec[],
  main: SourceNode,
): Promise<ColumnName[]> {
  const conditionsOf = (join: JoinSpec): (string | undefined)[] => [
    join.on,
    ...(join.using ?? []).map(backtick),
    ...join.joins.flatMap(conditionsOf),
  ];

  const columns: ColumnName[] = [];

  for (const condition of compact([filter, ...joins.flatMap(conditionsOf)])) {
    const analysis = await analyser.names(condition);

    for (const path of 'result' in analysis ? analysis.result.references : []) {
      const [node, [column = '']] = follow(path, main);

      for (const source of node ? [node] : [main, ...allJoins(main)])
        columns.push(...(source.trace(column) ?? []));
    }
  }

  return columns;
}

/** Each MEASURE(x) also shows as a reference to x. Any further one is to a column of that name. */
function withoutOneOfEach(references: string[][], measures: string[]): string[][] {
  return measures.reduce(
    (rest, name) =>
      rest.toSpliced(
        rest.findIndex((path) => path.at(-1) === name),
        1,
      ),
    references,
  );
}

async function toEntries(specs: FieldSpec[], kind: Entry['kind']): Promise<Entry[]> {
  const entries: Entry[] = [];

  for (const spec of specs) {
    const analysis = spec.expr === undefined ? undefined : await analyser.names(spec.expr);
    const names = analysis && 'result' in analysis ? analysis.result : undefined;

    entries.push({ spec, kind, names });
  }

  return entries;
}

/** Takes `source.`, `join.` or `parent.child.` off a path. A nested join also answers to its alias alone. */
function follow(path: string[], main: SourceNode): [SourceNode | undefined, rest: string[]] {
  let node: SourceNode | undefined;
  let rest = path;

  while (rest.length > 1) {
    const [alias] = rest;
    const inView: SourceNode[] = node?.joins ?? [main, ...main.joins];
    const anywhere = node ? [] : allJoins(main).filter((join) => join.alias === alias);

    const next =
      inView.find((each) => each.alias === alias) ??
      (anywhere.length === 1 ? anywhere[0] : undefined);
    if (next === undefined && anywhere.length > 1)
      return [{ ...main, trace: () => undefined }, rest];
    if (next === undefined) break;

    node = next;
    rest = rest.slice(1);
  }

  return [node, rest];
}

function allJoins({ joins }: SourceNode): SourceNode[] {
  return joins.flatMap((join) => [join, ...allJoins(join)]);
}

function onlyJoinWith(column: string, main: SourceNode): SourceNode | undefined {
  const [only, rival] = allJoins(main).filter(({ columns }) => columns?.includes(column) ?? true);

  return rival === undefined && only?.columns ? only : undefined;
}

/**
 * Expands a wildcard to an entry for each column. If its source's columns are unknown and it is the
 * only wildcard, it stands for the view's columns that no other entry names.
 */
function expanded(entry: Entry, all: Entry[], main: SourceNode, view: Table): Entry[] {
  const star = entry.names?.star;
  if (star === undefined) return entry.spec.name === undefined ? [] : [entry];

  const qualifier = star.qualifier.length > 0 ? star.qualifier : [main.alias];
  const [node, rest] = follow([...qualifier, '*'], main);

  const named = all.map(({ spec }) => spec.name?.toLowerCase());
  const own = (view.columns ?? []).map(({ name }) => name.toLowerCase());
  const isAlone = all.every((other) => other === entry || other.names?.star === undefined);

  const known = rest.length === 1 ? node?.columns : undefined;

  return (known ?? (isAlone ? own : []))
    .filter((name) => !star.except.includes(name) && !named.includes(name))
    .map((name) => ({
      ...entry,
      spec: { ...entry.spec, name },
      names: { references: [[...qualifier, name]], measures: [] },
    }));
}

function described({ spec, kind }: Entry): Omit<MetricField, 'measures'> {
  const asMeasure: MetricField['tags'] =
    spec.window.length > 0 ? ['Measure', 'Window Measure'] : ['Measure'];

  return {
    name: spec.name ?? '',
    kind,
    expression: spec.expr ?? null,
    description: spec.comment || spec.description || null,
    tags: kind === 'dimension' ? ['Dimension'] : asMeasure,
  };
}

/** Adds to a measure the source columns of every measure that it names, directly or not. */
function withMeasuresFollowed(
  field: TracedField,
  fields: ReadonlyMap<string, TracedField>,
): TracedField {
  const namedBy = ({ measures }: TracedField): TracedField[] =>
    [...new Set(measures)]
      .flatMap((name) => fields.get(name) ?? [])
      .filter(({ kind }) => kind === 'measure');

  const reached = new Set([field]);
  for (const each of reached) for (const measure of namedBy(each)) reached.add(measure);

  const columns = [...reached].flatMap(({ from }) => from);

  return {
    ...field,
    measures: namedBy(field).map(({ name }) => name),
    from: uniqBy(columns, (column) => JSON.stringify(column)),
    hasGap: [...reached].some((each) => each.hasGap),
  };
}
