import { type ReactNode, useEffect, useState } from 'react';
import type { VerifyEstimate, VerifyStatus } from '../../server/api-types.js';
import { Button } from '../components/controls.js';
import { Dialog } from '../components/dialog.js';
import { Notice, Sentences } from '../components/notice.js';
import { Loaded } from '../components/states.js';
import { post } from '../data/client.js';
import { useApi } from '../data/queries.js';
import { useChange, useRefresh } from '../data/use-change.js';
import { useSettled } from '../search/use-settled.js';
import { counted, formatBytes, formatCount } from '../text/format.js';

const POLL_MS = 2000;
const TYPING_PAUSE_MS = 300;
const GIB = 2 ** 30;

/** With no table, it verifies all that have no result yet. */
export function VerifyButton({ tables }: { tables: string[] }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);

  return (
    <>
      <Button onClick={() => setIsOpen(true)}>
        {tables.length > 0 ? 'Verify' : 'Verify the whole plan'}
      </Button>
      {isOpen && <VerifyDialog tables={tables} onClose={() => setIsOpen(false)} />}
    </>
  );
}

function VerifyDialog({ tables, onClose }: { tables: string[]; onClose: () => void }): ReactNode {
  const [gibibytes, setGibibytes] = useState('');
  const settled = useSettled(gibibytes, TYPING_PAUSE_MS);
  const budget = Math.round(Number(settled) * GIB) || undefined;

  const query = useApi<VerifyEstimate>(
    '/verify/estimate',
    { table: tables, budget },
    { gcTime: 0 },
  );
  const request = { tables: tables.length > 0 ? tables : undefined, budget };
  const change = useChange(() => post('/verify', request), onClose);

  const canStart =
    settled === gibibytes && query.data?.problem === null && query.data.to_compare > 0;

  return (
    <Dialog
      title="Compare rows in the warehouse?"
      onClose={onClose}
      submit={{ label: 'Start', isDisabled: !canStart || change.isPending, run: change.mutate }}
    >
      <p className="muted">
        Each copy is compared with its keeper by counts and hashes, so no row leaves the warehouse.
        It needs SELECT, and costs compute.
      </p>
      <label className="field">
        <span>Budget, in GiB</span>
        <input
          type="number"
          min={1}
          placeholder={query.data && formatCount(query.data.budget / GIB)}
          value={gibibytes}
          onChange={({ target }) => setGibibytes(target.value)}
        />
      </label>
      <Loaded query={query}>
        {(estimate) =>
          estimate.problem ? (
            <Notice tone="warning" title="Rows cannot be compared">
              {estimate.problem}
            </Notice>
          ) : (
            <Sentences items={describeEstimate(estimate)} />
          )
        }
      </Loaded>
      {change.error && (
        <Notice tone="bad" title="It could not start">
          {change.error.message}
        </Notice>
      )}
    </Dialog>
  );
}

function describeEstimate({
  pairs,
  to_compare,
  bytes,
  unknown_sizes,
  over_budget,
  budget,
}: VerifyEstimate): string[] {
  const reason = pairs.find((pair) => pair.reason)?.reason;
  if (to_compare === 0 && over_budget === 0 && reason)
    return [`Nothing can be compared. ${reason}`];

  return [
    `It would compare ${counted(to_compare, 'pair')}, and scan up to ${formatBytes(bytes)}.`,
    unknown_sizes > 0 && `That leaves out ${counted(unknown_sizes, 'pair')} of unknown size.`,
    over_budget > 0 &&
      `The budget of ${formatBytes(budget)} leaves ${formatCount(over_budget)} more for another time.`,
  ].filter((sentence) => sentence !== false);
}

export function VerifyProgress(): ReactNode {
  const refresh = useRefresh();
  const status = useApi<VerifyStatus>(
    '/verify',
    {},
    {
      refetchInterval: ({ state }) => (state.data?.is_running ? POLL_MS : false),
    },
  ).data;

  const isRunning = status?.is_running;

  // biome-ignore lint/correctness/useExhaustiveDependencies: the plan is asked for again once, as a verification ends.
  useEffect(() => (isRunning ? () => void refresh() : undefined), [isRunning]);

  if (status?.is_running) {
    return (
      <Notice tone="accent" title="Comparing rows">
        {`${formatCount(status.done)} of ${counted(status.total, 'pair')} done.`}
      </Notice>
    );
  }

  return status?.error ? (
    <Notice tone="warning" title="The last verification stopped early">
      {status.error}
    </Notice>
  ) : null;
}
