export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** A path as a literal for DuckDB's readers, which would otherwise take `*`, `?` and `[` as a glob. */
export function exactPath(path: string): string {
  return literal(path.replace(/[*?[]/g, '[$&]'));
}
