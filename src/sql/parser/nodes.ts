// The parts of the parser's syntax tree that lakemap reads. A node is an object with one key, which
// is its kind.

export type AstNode = Record<string, NodeBody | undefined>;

export interface Identifier {
  name: string;
  quoted: boolean;
}

/** The members of all the kinds of node that lakemap reads. */
export interface NodeBody {
  this?: AstNode;
  name?: Identifier | string;
  alias?: Identifier | string | AstNode | null;
  column_aliases?: (Identifier | string)[];
  expressions?: AstNode[];
  args?: AstNode[];
  value?: unknown;

  catalog?: Identifier | null;
  schema?: Identifier | null;
  table?: Identifier | null;
  field?: Identifier;
  except?: Identifier[] | null;
  replace?: NodeBody[] | null;
  parameters?: Identifier[];
  body?: AstNode;
  whens?: [condition: AstNode, result: AstNode][];
  else_?: AstNode | null;

  with?: { recursive: boolean; ctes: (NodeBody & { columns: Identifier[] })[] } | null;
  from?: NodeBody | null;
  joins?: JoinBody[];
  lateral_views?: (NodeBody & { table_alias?: Identifier | null })[];
  windows?: { name: Identifier; spec: unknown }[] | null;
  left?: AstNode;
  right?: AstNode;
  by_name?: boolean;
  lateral?: boolean;

  fields?: AstNode[];
  columns?: AstNode[];
  value_column?: Identifier;
  extra_value_columns?: Identifier[];
  name_column?: Identifier;

  [other: string]: unknown;
}

export interface JoinBody {
  this: AstNode;
  kind: string;
  on?: AstNode | null;
  using?: Identifier[];
}

const TRANSPARENT = ['annotated', 'paren'];

/** A node's kind and body, ignoring any parentheses around it. */
export function unwrap(node: AstNode | undefined): [kind: string, body: NodeBody] {
  for (const kind in node) {
    const body = node[kind] ?? {};

    return TRANSPARENT.includes(kind) ? unwrap(body.this) : [kind, body];
  }

  return ['', {}];
}

/** An identifier's text in its original case, or an empty string if there is none. */
export function spelling(name: NodeBody['alias'] | undefined): string {
  if (!name || typeof name === 'string') return name ?? '';
  if (typeof name.name === 'string') return name.name;

  const [, body] = unwrap(name as AstNode);

  return typeof body.value === 'string' ? body.value : spelling(body.name);
}

export function lower(name: NodeBody['alias'] | undefined): string {
  return spelling(name).toLowerCase();
}

export function isQueryKind(kind: string): boolean {
  return ['select', 'union', 'intersect', 'except', 'subquery'].includes(kind);
}

/** The parts of a plain dotted name, or undefined for any other expression. */
export function pathOf(node: AstNode | undefined): string[] | undefined {
  const [kind, body] = unwrap(node);

  if (kind === 'column')
    return body.table ? [lower(body.table), lower(body.name)] : [lower(body.name)];
  if (kind !== 'dot') return undefined;

  return pathOf(body.this)?.concat(lower(body.field));
}

export function stringOf(node: AstNode | undefined): string | undefined {
  const [kind, body] = unwrap(node);

  return kind === 'literal' && body.literal_type === 'string' ? String(body.value) : undefined;
}
