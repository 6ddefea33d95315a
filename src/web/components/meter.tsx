import type { ReactNode } from 'react';

/** A bar that is hidden from screen readers, since the number beside it says the same. */
export function Meter({ share }: { share: number }): ReactNode {
  return (
    <svg className="meter" aria-hidden="true">
      <rect className="meter-track" width="100%" height="100%" />
      <rect width={`${Math.max(0, Math.min(1, share || 0)) * 100}%`} height="100%" />
    </svg>
  );
}
