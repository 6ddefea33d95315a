import { createContext, use } from 'react';
import type { TableEntry } from '../../server/api-types.js';

export interface TreeState {
  place: string[];
  table: Pick<TableEntry, 'full_name' | 'table_type'> | undefined;
  open: ReadonlySet<string>;
  /** The item that the keys act on. */
  active: string | undefined;
  setIsOpen(id: string, isOpen: boolean): void;
  setActive(id: string | undefined): void;
}

export const TreeContext = createContext<TreeState | null>(null);

export function useTree(): TreeState {
  const tree = use(TreeContext);
  if (tree === null) throw new Error('A branch must be inside a tree.');

  return tree;
}

/** Names match without regard to case, and an element's id can hold no space. */
export function itemId(path: string[]): string {
  return ['tree', ...path.map((part) => encodeURIComponent(part.toLowerCase()))].join('/');
}
