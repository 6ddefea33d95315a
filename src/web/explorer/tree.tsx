import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react';
import { Branch, itemId, type TreeState } from './tree-branch.js';

export function Tree({ place, table }: Pick<TreeState, 'place' | 'table'>): ReactNode {
  const selected = itemId(place);
  const [open, setOpen] = useState<ReadonlySet<string>>(new Set());
  const [active, setActive] = useState<string>();
  const [revealed, setRevealed] = useState<string>();

  if (revealed !== selected) {
    setRevealed(selected);

    if (place.length > 0) {
      setOpen(new Set([...open, itemId(place.slice(0, 1)), itemId(place.slice(0, 2))]));
      setActive(selected);
    }
  }

  useEffect(() => {
    if (active) document.getElementById(active)?.scrollIntoView({ block: 'nearest' });
  }, [active]);

  const setIsOpen = (id: string, isOpen: boolean): void =>
    setOpen(new Set(isOpen ? [...open, id] : [...open].filter((each) => each !== id)));

  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const items = [...event.currentTarget.querySelectorAll<HTMLElement>('[role=treeitem]')];
    const item = items.find(({ id }) => id === active) ?? items[0];
    if (item === undefined || event.metaKey || event.ctrlKey || event.altKey) return;

    if (event.key === 'Enter' || event.key === ' ') item.click();
    else if (event.key === 'ArrowRight' && item.ariaExpanded === 'false') setIsOpen(item.id, true);
    else if (event.key === 'ArrowLeft' && item.ariaExpanded === 'true') setIsOpen(item.id, false);
    else if (/^(Arrow\w+|Home|End|\w)$/.test(event.key))
      setActive((moveFrom(item, items, event.key) ?? item).id);
    else return;

    event.preventDefault();
  };

  return (
    <div
      className="tree"
      role="tree"
      aria-label="Catalogs, schemas and tables"
      aria-activedescendant={active}
      tabIndex={0}
      onFocus={(event) =>
        setActive(active ?? event.currentTarget.querySelector('[role=treeitem]')?.id)
      }
      onKeyDown={onKeyDown}
    >
      <Branch tree={{ place, table, open, active, setIsOpen, setActive }} path={[]} />
    </div>
  );
}

function moveFrom(item: HTMLElement, items: HTMLElement[], key: string): HTMLElement | undefined {
  const index = items.indexOf(item);
  const [before, after] = [items.slice(0, index), items.slice(index + 1)];
  const depthOf = (other: HTMLElement | undefined): number =>
    Number(other?.ariaLevel) - Number(item.ariaLevel);

  switch (key) {
    case 'ArrowDown':
      return after[0];
    case 'ArrowUp':
      return before.at(-1);
    case 'ArrowRight':
      return depthOf(after[0]) > 0 ? after[0] : undefined;
    case 'ArrowLeft':
      return before.findLast((other) => depthOf(other) < 0);
    case 'Home':
      return items[0];
    case 'End':
      return items.at(-1);
    default:
      return [...after, ...before].find(({ textContent }) =>
        textContent?.toLowerCase().startsWith(key.toLowerCase()),
      );
  }
}
