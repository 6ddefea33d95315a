import { type ReactNode, useRef } from 'react';
import type { Paged } from '../../server/api-types.js';
import { useAddress } from '../navigation/addresses.js';
import { formatCount } from '../text/format.js';
import { Button } from './controls.js';

export function Pager({ of }: { of: Omit<Paged<unknown>, 'items'> }): ReactNode {
  const address = useAddress();
  const element = useRef<HTMLDivElement>(null);
  const { offset, limit, total } = of;
  const page = Math.floor(offset / limit) + 1;
  const last = Math.max(1, Math.ceil(total / limit));

  if (page === 1 && last === 1) return null;

  const turnTo = (next: number): void => {
    address.change({ page: next > 1 ? next : undefined });

    const list = element.current?.parentElement;
    if (list && list.getBoundingClientRect().top < 0) list.scrollIntoView();
  };

  return (
    <div className="pager inline" ref={element}>
      <span className="muted">
        {page > last
          ? 'This page is past the end'
          : `${formatCount(offset + 1)}–${formatCount(Math.min(offset + limit, total))} of ${formatCount(total)}`}
      </span>
      <Button disabled={page === 1} onClick={() => turnTo(Math.min(page - 1, last))}>
        Previous
      </Button>
      <Button disabled={page >= last} onClick={() => turnTo(page + 1)}>
        Next
      </Button>
    </div>
  );
}
