import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import { Notice } from '../components/notice.js';
import { post } from '../data/client.js';
import { address } from '../navigation/addresses.js';
import { STATUS_PATH, useStage, useStatus } from '../scan/scan-hooks.js';
import { formatPercent } from '../text/format.js';

interface Detection {
  state: 'started' | 'busy';
  message: string;
}

export function Threshold({
  current,
  canChange,
}: {
  current: number;
  canChange: boolean;
}): ReactNode {
  const id = useId();
  const client = useQueryClient();
  const status = useStatus();
  const [threshold, setThreshold] = useState(current);

  // Why a detection could not start is old news once another run has started or ended.
  const stage = useStage();
  const [askedAt, setAskedAt] = useState(stage);

  const detect = useMutation({
    mutationFn: () => post<Detection>(address('/duplicates/detect', { threshold })),
    onMutate: () => setAskedAt(stage),
    onSuccess: () => client.invalidateQueries({ queryKey: [STATUS_PATH] }),
  });

  if (!canChange)
    return <p className="muted">Tables are grouped from a match of {formatPercent(current)}.</p>;

  const isBusy = detect.isPending || status?.state === 'running';
  const failure = status?.phase === 'detection' && status.state === 'failed' ? status.error : null;
  const refusal = detect.error ?? (detect.data?.state === 'busy' ? detect.data : undefined);
  const problem = refusal && stage === askedAt ? refusal.message : failure;

  return (
    <div className="field threshold">
      <span className="row spread">
        <label htmlFor={id}>Match threshold</label>
        <b>{formatPercent(threshold)}</b>
      </span>
      <input
        id={id}
        type="range"
        min="0.1"
        max="1"
        step="0.05"
        value={threshold}
        aria-valuetext={formatPercent(threshold)}
        onChange={(event) => setThreshold(event.target.valueAsNumber)}
      />
      <button
        type="button"
        className={`button ${threshold === current ? '' : 'primary'}`}
        disabled={isBusy}
        onClick={() => detect.mutate()}
      >
        {isBusy && <span className="spinner" />}
        {isBusy ? 'Running…' : 'Detect again'}
      </button>
      <p className="small muted" role="status">
        {isBusy
          ? status?.message
          : `These groups were found at ${formatPercent(current)}. Detecting again changes them for everyone.`}
      </p>
      {problem && (
        <Notice tone="bad" title="Could not detect">
          {problem}
        </Notice>
      )}
    </div>
  );
}
