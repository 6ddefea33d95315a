/** The most fields that any of our queries puts in a struct. */
const WIDEST_STRUCT = 8;

function structOverload(width: number): string {
  const fields = Array.from({ length: width }, (_, index) => `f${index}`).join(', ');

  return `(${fields}) AS struct_pack(${fields})`;
}

/** The Databricks functions that our queries use and DuckDB spells differently. */
export const DATABRICKS_MACROS = `
  CREATE MACRO "struct"${Array.from({ length: WIDEST_STRUCT }, (_, index) => structOverload(index + 1)).join(', ')};
  CREATE MACRO collect_list(x) AS list(x);
  CREATE MACRO collect_set(x) AS coalesce(list(DISTINCT x) FILTER (WHERE x IS NOT NULL), []);
  CREATE MACRO regexp_replace(subject, pattern, put) AS system.main.regexp_replace(subject, pattern, put, 'g');
  CREATE MACRO get_json_object(text, path) AS CASE WHEN json_valid(text) THEN json_extract_string(text, path) END;
  CREATE MACRO unix_millis(t) AS epoch_ms(t);
  CREATE MACRO regexp_like(subject, pattern) AS regexp_matches(subject, pattern);
`;
