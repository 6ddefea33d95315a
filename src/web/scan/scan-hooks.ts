import {
  type UseMutationResult,
  useMutation,
  useMutationState,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import type { ScanStatus } from '../../server/api-types.js';
import { post } from '../data/client.js';
import { apiQuery, useOverview, useSettings } from '../data/queries.js';
import { address } from '../navigation/addresses.js';

export const STATUS_PATH = '/catalog/scan-status';

const SCAN_KEY = ['scan'];

interface LiveStatus {
  /** Undefined while the server is not answering, since what it last said may no longer be true. */
  status: ScanStatus | undefined;
  failure: Error | null;
  /** A key that changes when a run starts or ends, and when the server goes away or comes back. */
  phase: string | undefined;
}

/** The status is polled even when idle, since the CLI or a schedule can start a run. */
export function useStatus(): LiveStatus {
  const { data, error } = useQuery({
    ...apiQuery<ScanStatus>(STATUS_PATH),
    staleTime: 1000,
    refetchInterval: ({ state }) => (state.data?.state === 'running' ? 1000 : 5000),
  });

  if (error) return { status: undefined, failure: error, phase: 'disconnected' };

  return { status: data, failure: null, phase: data && `${data.run} ${data.state}` };
}

export function useStartScan(): UseMutationResult<ScanStatus, Error, { resume?: true }> {
  const client = useQueryClient();

  return useMutation({
    mutationKey: SCAN_KEY,
    mutationFn: ({ resume }) => post<ScanStatus>(address('/catalog/scan-all', { resume })),
    onSuccess: () => client.invalidateQueries({ queryKey: [STATUS_PATH] }),
  });
}

/** Why the last scan could not start, whichever component asked for it. */
export function useScanRefusal(): Error | undefined {
  return useMutationState({ filters: { mutationKey: SCAN_KEY } }).at(-1)?.error ?? undefined;
}

export function useRefreshAfterRuns(): void {
  const client = useQueryClient();
  const { phase } = useStatus();
  const seen = useRef(phase);

  useEffect(() => {
    const before = seen.current;
    seen.current = phase;
    if (before === undefined || before === phase || phase === 'disconnected') return;

    // An earlier refusal to start a scan no longer applies.
    const scans = client.getMutationCache();
    for (const scan of scans.findAll({ mutationKey: SCAN_KEY, status: 'error' }))
      scans.remove(scan);

    // Until a run commits, only the record of runs has changed.
    const prefix = phase?.endsWith('running') && before !== 'disconnected' ? '/runs' : '/';

    void client.invalidateQueries({
      predicate: ({ queryKey: [path] }) => String(path).startsWith(prefix) && path !== '/sample',
    });
  }, [client, phase]);
}

export function useScanWhenStale(): void {
  const settings = useSettings();
  const isDue = useOverview().data?.is_scan_due;
  const state = useStatus().status?.state;
  const { mutate } = useStartScan();
  const hasTried = useRef(false);

  const isWanted = settings?.scan_when_stale && !settings.read_only && isDue;

  useEffect(() => {
    if (!isWanted || hasTried.current || state === undefined || state === 'failed') return;

    // A run in progress counts as the one attempt, since the overview stays stale briefly after it.
    hasTried.current = true;
    if (state !== 'running') mutate({});
  }, [isWanted, state, mutate]);
}
