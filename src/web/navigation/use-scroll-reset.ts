import { type RefObject, useEffect } from 'react';

/** In the explorer, a change of these parameters is a new page. Elsewhere they are only filters. */
const SUBJECTS = ['table', 'catalog', 'schema', 'column', 'tag', 'q'];

/** A link to another page starts at its top. Back and Forward keep the place that the browser saved. */
export function useScrollReset(main: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    let shown = currentView();

    const follow = ({ type }: Event): void => {
      const before = shown;
      shown = currentView();
      if (type !== 'pushState') return;

      if (shown.path !== before.path) main.current?.focus({ preventScroll: true });
      if (shown.path !== before.path || shown.subject !== before.subject) window.scrollTo(0, 0);
    };

    // wouter announces each `history.pushState` with an event of that name.
    const events = ['pushState', 'popstate'];
    for (const event of events) window.addEventListener(event, follow);

    return () => {
      for (const event of events) window.removeEventListener(event, follow);
    };
  }, [main]);
}

function currentView(): { path: string; subject: string } {
  const params = new URLSearchParams(location.search);
  const keys = location.pathname === '/explorer' ? SUBJECTS : [];

  return { path: location.pathname, subject: JSON.stringify(keys.map((key) => params.get(key))) };
}
