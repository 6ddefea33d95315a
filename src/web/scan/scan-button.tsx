import type { ReactNode } from 'react';
import { Button } from '../components/controls.js';
import { Icon } from '../components/icon.js';
import { useCanWrite } from '../data/queries.js';
import { useStartScan, useStatus } from './scan-hooks.js';

interface Props {
  resume?: true;
  onStarted?(): void;
}

export function ScanButton({ resume, onStarted }: Props): ReactNode {
  const canWrite = useCanWrite();
  const scan = useStartScan();
  const isBusy = useStatus().status?.state === 'running' || scan.isPending;

  if (!canWrite) return null;

  return (
    <Button
      className="primary"
      disabled={isBusy}
      onClick={() => scan.mutate({ resume }, { onSuccess: onStarted })}
    >
      {isBusy ? <span className="spinner" /> : <Icon name="refresh" />}
      {isBusy ? 'Running…' : resume ? 'Resume' : 'Scan now'}
    </Button>
  );
}
