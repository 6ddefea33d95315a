import type { ReactNode } from 'react';
import type { RunEntry } from '../../server/api-types.js';
import { Badge, type Tone } from '../components/badge.js';
import { useStatus } from '../scan/scan-hooks.js';
import { formatSeconds, inWords } from '../text/format.js';

const TONES: Record<RunEntry['status'], Tone> = {
  running: 'accent',
  failed: 'bad',
  complete: 'good',
  partial: 'warning',
  rolled_back: 'plain',
};

export const RUN_KINDS: Record<RunEntry['kind'], string> = {
  harvest: 'Scan',
  detect: 'Detection',
  forget: 'Source forgotten',
};

export function StatusBadge({ status }: Pick<RunEntry, 'status'>): ReactNode {
  const isDisconnected = useStatus().failure !== null;
  if (status === 'running' && isDisconnected) return <Badge>Unknown</Badge>;

  return <Badge tone={TONES[status]}>{inWords(status)}</Badge>;
}

export function durationOf({ started_at, finished_at }: RunEntry): string | null {
  return finished_at && formatSeconds((Date.parse(finished_at) - Date.parse(started_at)) / 1000);
}
