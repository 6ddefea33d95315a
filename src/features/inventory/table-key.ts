import { fullName, parseTableName } from '../../model/names.js';

/** The key of a table, from its name as a person typed it: in any case, with or without backticks. */
export function tableKey(typed: string): string {
  const name = parseTableName(typed);

  return (name ? fullName(name) : typed).toLowerCase();
}
