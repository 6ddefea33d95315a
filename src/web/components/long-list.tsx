import { type ReactNode, useDeferredValue, useState } from 'react';
import { counted, formatCount } from '../text/format.js';

interface Props<Item> {
  items: Item[];
  /** What one item is called. */
  noun: string;
  /** The text in which a search looks. */
  textOf: (item: Item) => string;
  /** How many are shown until the list is opened. */
  first?: number;
  children: (shown: Item[]) => ReactNode;
}

/** The first few of a list, with its total, a search and a way to open it whole. A short one has none. */
export function LongList<Item>({
  items,
  noun,
  textOf,
  first = 10,
  children,
}: Props<Item>): ReactNode {
  const [typed, setTyped] = useState('');
  const [isOpen, setIsOpen] = useState(false);
  const words = useDeferredValue(typed).toLowerCase().split(' ').filter(Boolean);

  if (items.length <= first) return children(items);

  const found = items.filter((item) =>
    words.every((word) => textOf(item).toLowerCase().includes(word)),
  );
  const total = counted(items.length, noun);

  return (
    <>
      <div className="list-search row">
        <input
          type="search"
          aria-label={`Search ${total}`}
          placeholder="Search"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <span className="small muted" role="status">
          {words.length > 0 ? `${formatCount(found.length)} of ${total}` : total}
        </span>
      </div>
      {found.length > 0 && children(isOpen ? found : found.slice(0, first))}
      {found.length > first && (
        <button
          type="button"
          className="link list-more"
          aria-expanded={isOpen}
          onClick={() => setIsOpen(!isOpen)}
        >
          {isOpen ? 'Show fewer' : `Show all ${counted(found.length, noun)}`}
        </button>
      )}
    </>
  );
}

interface NamesProps {
  names: string[];
  noun: string;
  first?: number;
}

/** A long list of plain names, run together with commas. */
export function NameList({ names, noun, first = 20 }: NamesProps): ReactNode {
  return (
    <div className="names">
      <LongList items={names} noun={noun} first={first} textOf={String}>
        {(shown) => <p>{shown.join(', ')}</p>}
      </LongList>
    </div>
  );
}
