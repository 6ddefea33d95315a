export type Cell = string | number | boolean | null | undefined;

/** How some items look as rows, in a terminal or a spreadsheet. */
export interface Grid<Item> {
  headings: string[];
  rows(item: Item): Cell[][];
}
