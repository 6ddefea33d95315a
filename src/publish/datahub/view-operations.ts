import type { ViewContent } from '../../model/inventory.js';
import type { ColumnPair } from '../../model/lineage.js';
import { selectList } from '../../sql/select-list.js';

/** Gives a mapping's `transformOperation`. `table` is the bare name of the one that it comes from. */
export type OperationFinder = (table: string, pair: ColumnPair) => string | undefined;

/** An operation is part of the path in each patch to its mapping. */
const LONGEST_EXPRESSION = 1000;

/** How a view makes each of its columns, where its text says so plainly. */
export function operationsOf({ definition, dialect }: ViewContent): OperationFinder {
  const selections = selectList(definition ?? '', dialect);
  const byName = new Map(selections.map((each) => [each.name.toLowerCase(), each]));

  const quote = dialect === 'trino' || dialect === 'redshift' ? '"' : '`';
  const quoted = (name: string): string => quote + name.replaceAll(quote, quote + quote) + quote;

  return (table, { source, target }) => {
    const named = byName.get(target.toLowerCase());

    if (named?.kind === 'expression') {
      return named.text.length > LONGEST_EXPRESSION ? undefined : `SQL: ${named.text}`;
    }

    const [column, qualifier = table] = (
      named?.path ?? (byName.has('*') ? [target] : [])
    ).toReversed();

    // Any other name picks a field out of the column.
    return column?.toLowerCase() === source.toLowerCase()
      ? `COPY: ${quoted(qualifier)}.${quoted(source)} AS ${quoted(target)}`
      : undefined;
  };
}
