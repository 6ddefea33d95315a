import { raw } from 'sql-template-tag';
import { isKind } from '../../model/errors.js';
import { hasSparkVariable, type TableName } from '../../model/names.js';
import { quoteName } from './admin-sql.js';
import { type QueryContext, selectAll } from './queries/fragments.js';
import { toCount } from './rows/cells.js';
import { runWithControl } from './statement-faults.js';

/** The size of each table, from its log. Null for one that is refused, fails or has no log. */
export async function describeSizes(
  context: QueryContext,
  tables: TableName[],
): Promise<(number | null)[]> {
  const control = (): Promise<unknown> => selectAll(context, raw('SELECT 1'));
  const sizes: (number | null)[] = [];

  // A warehouse that refuses every statement must not pass for tables that do.
  await control();

  for (const { catalog, schema, table } of tables) {
    const name = quoteName([catalog, schema, table]);

    sizes.push(hasSparkVariable(name) ? null : await describeSize(context, name, control));
  }

  return sizes;
}

async function describeSize(
  context: QueryContext,
  name: string,
  control: () => Promise<unknown>,
): Promise<number | null> {
  try {
    const describe = raw(`DESCRIBE DETAIL ${name}`);
    const [row] = await runWithControl(() => selectAll(context, describe), control);

    return toCount(String(row?.sizeInBytes)) ?? null;
  } catch (error) {
    if (isKind(error, 'denied', 'missing', 'invalid', 'too-large')) return null;

    throw error;
  }
}
