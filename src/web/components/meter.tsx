import type { ReactNode } from 'react';
import { Link } from 'wouter';

interface MeterValue {
  /** How full the bar is, from 0 to 1. */
  share: number;
  text: string;
}

/** A bar and its number, for a table's cell. */
export function Metered({ share, text }: MeterValue): ReactNode {
  return (
    <div className="metered number">
      <Meter share={share} />
      <span>{text}</span>
    </div>
  );
}

interface RankingProps {
  className?: string;
  entries: (MeterValue & { name: string; href?: string })[];
}

export function Ranking({ className = '', entries }: RankingProps): ReactNode {
  return (
    <ul className={`ranking ${className}`}>
      {entries.map(({ name, href, share, text }) => (
        <li key={href ?? name}>
          {href ? (
            <Link className="clipped" href={href}>
              {name}
            </Link>
          ) : (
            <span className="clipped" title={name}>
              {name}
            </span>
          )}
          <Meter share={share} />
          <span className="number">{text}</span>
        </li>
      ))}
    </ul>
  );
}

/** A bar that is hidden from screen readers, since the number beside it says the same. */
function Meter({ share }: { share: number }): ReactNode {
  return (
    <svg className="meter" aria-hidden="true">
      <rect className="meter-track" width="100%" height="100%" />
      <rect width={`${Math.max(0, Math.min(1, share || 0)) * 100}%`} height="100%" />
    </svg>
  );
}
