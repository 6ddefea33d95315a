import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { CleanupItem } from '../../server/api-types.js';
import { Badge, None } from '../components/badge.js';
import { TableLink } from '../components/table-link.js';
import { WiderAccess } from '../components/wider-access.js';
import { cleanupAddress, compareAddress } from '../navigation/addresses.js';
import { formatBytes, formatDay, formatMoney } from '../text/format.js';
import { CHECKS, CHOICES, VERDICTS } from './words.js';

interface Props {
  item: CleanupItem;
  isPicked: boolean;
  /** Undefined where nothing can be decided. */
  onPick?: (isPicked: boolean) => void;
}

export function Entry({ item, isPicked, onPick }: Props): ReactNode {
  const { table, keeper, verdict, why, owner, decision, row_check, extra_readers } = item;

  return (
    <li>
      {onPick && (
        <input
          type="checkbox"
          aria-label={`Select ${table}`}
          checked={isPicked}
          onChange={({ target }) => onPick(target.checked)}
        />
      )}
      <div className="plan-entry">
        <div className="row tight">
          <TableLink name={table} />
          <Badge tone={VERDICTS[verdict].tone}>{VERDICTS[verdict].title}</Badge>
          {decision && <Badge tone="gold">{CHOICES[decision.decision].done}</Badge>}
          {decision?.state === 'used again' && decision.decision !== 'keep' && (
            <Badge tone="bad">Used again since</Badge>
          )}
          {row_check && <Badge title={row_check.reason}>{CHECKS[row_check.result]}</Badge>}
          <WiderAccess readers={extra_readers} />
        </div>
        <p>{why}</p>
        {row_check?.result === 'unknown' && <p className="muted">{row_check.reason}</p>}
        <p className="row small muted">
          {owner && (
            <span>
              Owner: <Link href={cleanupAddress(owner)}>{owner}</Link>
            </span>
          )}
          <Link href={compareAddress(keeper, table)}>Compare with {keeper}</Link>
          {decision && decision.decision !== 'keep' && (
            <span>
              {CHOICES[decision.decision].done} on {formatDay(decision.decided_at)}
              {decision.reason && `: ${decision.reason}`}
            </span>
          )}
        </p>
      </div>
      <Cost item={item} />
    </li>
  );
}

function Cost({ item: { bytes, freed_bytes, monthly_cost } }: Pick<Props, 'item'>): ReactNode {
  return (
    <div className="number">
      {bytes === null ? <None>Size unknown</None> : <b>{formatBytes(bytes)}</b>}
      <div className="small muted">
        {freed_bytes === 0
          ? 'Frees nothing'
          : monthly_cost !== null && `${formatMoney(monthly_cost)} a month`}
      </div>
    </div>
  );
}
