import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import { Button } from '../components/controls.js';
import { Notice } from '../components/notice.js';
import { post } from '../data/client.js';
import { useCanWrite } from '../data/queries.js';
import { address } from '../navigation/addresses.js';
import { STATUS_PATH, useStatus } from '../scan/scan-hooks.js';
import { formatPercent } from '../text/format.js';

interface Detection {
  state: 'started' | 'busy';
  message: string;
}

const DETECT_KEY = ['detect'];

export function Threshold({ current }: { current: number }): ReactNode {
  const canChange = useCanWrite();
  const id = useId();
  const client = useQueryClient();
  const { status, phase } = useStatus();
  const [threshold, setThreshold] = useState(current);

  const detect = useMutation({
    mutationKey: DETECT_KEY,
    mutationFn: () => post<Detection>(address('/duplicates/detect', { threshold })),
    onMutate: () => ({ phase }),
    onSuccess: () => client.invalidateQueries({ queryKey: [STATUS_PATH] }),
  });

  if (!canChange)
    return <p className="muted">Tables are grouped from a match of {formatPercent(current)}.</p>;

  const isBusy = detect.isPending || status?.state === 'running';
  const failure = status?.phase === 'detection' && status.state === 'failed' ? status.error : null;

  // A refusal to start a detection is shown only until another run starts or ends.
  const refusal = detect.error ?? (detect.data?.state === 'busy' ? detect.data : undefined);
  const problem = refusal && phase === detect.context?.phase ? refusal.message : failure;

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
      <Button
        className={threshold === current ? '' : 'primary'}
        disabled={isBusy}
        // The second click of a double click comes before the button is disabled.
        onClick={() => client.isMutating({ mutationKey: DETECT_KEY }) || detect.mutate()}
      >
        {isBusy && <span className="spinner" />}
        {isBusy ? 'Running…' : 'Detect again'}
      </Button>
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
