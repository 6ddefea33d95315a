import { useReactFlow } from '@xyflow/react';
import { type FocusEvent, useEffect } from 'react';

export const FIT = { padding: '36px', maxZoom: 1 } as const;

/** Below this the names cannot be read. */
const LEGIBLE_ZOOM = 0.55;

interface Props {
  /** Changes whenever the graph or the size of the canvas does. */
  layoutKey: string;
  /** The key of the table to stay near, if the whole graph does not fit. */
  anchor: string;
}

export function Framing({ layoutKey, anchor }: Props): null {
  const { fitView, getViewport } = useReactFlow();

  // biome-ignore lint/correctness/useExhaustiveDependencies: `layoutKey` says when to fit, not how.
  useEffect(() => {
    const frame = async (): Promise<void> => {
      await fitView({ ...FIT, minZoom: LEGIBLE_ZOOM });

      if (getViewport().zoom <= LEGIBLE_ZOOM)
        await fitView({ nodes: [{ id: anchor }], maxZoom: 0.8 });
    };

    // The canvas learns its new size a frame later.
    const timer = setTimeout(frame, 50);

    return () => clearTimeout(timer);
  }, [fitView, getViewport, layoutKey, anchor]);

  return null;
}

/** Brings a table into view when it gets the keyboard's focus while it is off the canvas. */
export function useRevealOnFocus(id: string): (event: FocusEvent) => void {
  const { fitView, getViewport } = useReactFlow();

  return ({ target }) => {
    const canvas = target.closest('.react-flow');
    if (canvas === null || !target.matches(':focus-visible')) return;

    // The browser scrolls to the focused element. That is undone, since the canvas pans instead.
    canvas.scrollTo(0, 0);

    const [box, room] = [target.getBoundingClientRect(), canvas.getBoundingClientRect()];
    const isInView =
      box.left >= room.left &&
      box.right <= room.right &&
      box.top >= room.top &&
      box.bottom <= room.bottom;

    if (!isInView) void fitView({ nodes: [{ id }], maxZoom: getViewport().zoom });
  };
}
