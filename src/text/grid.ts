export type Cell = string | number | boolean | null | undefined;

/** How some items look as rows, in a terminal or a spreadsheet. */
export interface Grid<Item> {
  headings: string[];
  rows(item: Item): Cell[][];
}

/** A grid whose headings name the fields of its rows. A list in a field is joined by semicolons. */
export function fieldGrid<Item, Field extends string>(
  headings: Field[],
  rowsOf: (item: Item) => Record<NoInfer<Field>, Cell | string[]>[],
): Grid<Item> {
  const toCell = (value: Cell | string[]): Cell =>
    Array.isArray(value) ? value.join('; ') : value;

  return {
    headings,
    rows: (item) => rowsOf(item).map((row) => headings.map((field) => toCell(row[field]))),
  };
}
