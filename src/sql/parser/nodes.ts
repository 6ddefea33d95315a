// The parts of the parser's tree that we read. A node is an object with one key, which is its kind.

export type Node = Record<string, Body | undefined>;

export interface Identifier {
  name: string;
  quoted: boolean;
}

/** The members that the kinds of interest have between them. */
export interface Body {
  this?: Node;
  name?: Identifier | string;
  alias?: Identifier | string | Node | null;
  column_aliases?: (Identifier | string)[];
  expressions?: Node[];
  args?: Node[];
  value?: unknown;

  catalog?: Identifier | null;
  schema?: Identifier | null;
  table?: Identifier | null;
  field?: Identifier;
  except?: Identifier[] | null;
  replace?: Body[] | null;
  parameters?: Identifier[];
  body?: Node;

  with?: { recursive: boolean; ctes: (Body & { columns: Identifier[] })[] } | null;
  from?: Body | null;
  joins?: JoinBody[];
  lateral_views?: (Body & { table_alias?: Identifier | null })[];
  windows?: { name: Identifier; spec: unknown }[] | null;
  left?: Node;
  right?: Node;
  by_name?: boolean;
  lateral?: boolean;
  with_ordinality?: boolean;

  fields?: Node[];
  columns?: Node[];
  value_column?: Identifier;
  extra_value_columns?: Identifier[];
  name_column?: Identifier;

  [other: string]: unknown;
}

export interface JoinBody {
  this: Node;
  kind: string;
  on?: Node | null;
  using?: Identifier[];
}

const TRANSPARENT = ['annotated', 'paren'];

/** A node's kind and body, past any parentheses around it. */
export function open(node: Node | undefined): [kind: string, body: Body] {
  for (const kind in node) {
    const body = node[kind] ?? {};

    return TRANSPARENT.includes(kind) ? open(body.this) : [kind, body];
  }

  return ['', {}];
}

/** In its own case. Empty if there is none. */
export function spelling(name: Body['alias'] | undefined): string {
  if (!name || typeof name === 'string') return name ?? '';
  if (typeof name.name === 'string') return name.name;

  const [, body] = open(name as Node);

  return typeof body.value === 'string' ? body.value : spelling(body.name);
}

export function lower(name: Body['alias'] | undefined): string {
  return spelling(name).toLowerCase();
}

export function isQueryKind(kind: string): boolean {
  return ['select', 'union', 'intersect', 'except', 'subquery'].includes(kind);
}

/** The parts of a plain dotted name, and nothing for any other expression. */
export function pathOf(node: Node | undefined): string[] | undefined {
  const [kind, body] = open(node);

  if (kind === 'column')
    return body.table ? [lower(body.table), lower(body.name)] : [lower(body.name)];
  if (kind !== 'dot') return undefined;

  return pathOf(body.this)?.concat(lower(body.field));
}

export function stringOf(node: Node | undefined): string | undefined {
  const [kind, body] = open(node);

  return kind === 'literal' && body.literal_type === 'string' ? String(body.value) : undefined;
}
