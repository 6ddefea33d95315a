import {
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useMutationState,
  useQueryClient,
} from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import type { ScanStatus } from '../../server/api-types.js';
import { post } from '../data/client.js';
import { useApi, useOverview, useSettings } from '../data/queries.js';
import { address } from '../navigation/addresses.js';

export const STATUS_PATH = '/catalog/scan-status';

const SCAN_KEY = ['scan'];

/** Polled even at rest, since the CLI or a schedule can start a run. */
function useStatusQuery(): UseQueryResult<ScanStatus> {
  return useApi<ScanStatus>(
    STATUS_PATH,
    {},
    {
      staleTime: 1000,
      refetchInterval: ({ state }) => (state.data?.state === 'running' ? 1000 : 5000),
    },
  );
}

/** Undefined while the server is not answering, since what it last said may no longer be true. */
export function useStatus(): ScanStatus | undefined {
  const { data, isError } = useStatusQuery();

  return isError ? undefined : data;
}

export function useStatusFailure(): Error | null {
  return useStatusQuery().error;
}

/** It changes when a run starts or ends, and when the server goes away or comes back. */
export function useStage(): string | undefined {
  const { data, isError } = useStatusQuery();

  return isError ? 'disconnected' : data && `${data.run} ${data.state}`;
}

export function useIsRunning(): boolean {
  return useStatus()?.state === 'running';
}

export function useStartScan(): UseMutationResult<ScanStatus, Error, { resume?: true }> {
  const client = useQueryClient();

  return useMutation({
    mutationKey: SCAN_KEY,
    mutationFn: ({ resume }) => post<ScanStatus>(address('/catalog/scan-all', { resume })),
    onSuccess: () => client.invalidateQueries({ queryKey: [STATUS_PATH] }),
  });
}

/** Why the last scan asked for could not start, whichever part of the app asked. */
export function useScanRefusal(): Error | undefined {
  return useMutationState({ filters: { mutationKey: SCAN_KEY } }).at(-1)?.error ?? undefined;
}

export function useRefreshAfterRuns(): void {
  const client = useQueryClient();
  const stage = useStage();
  const seen = useRef(stage);

  useEffect(() => {
    const before = seen.current;
    seen.current = stage;
    if (before === undefined || before === stage || stage === 'disconnected') return;

    // Why a scan could not start is old news by now.
    const scans = client.getMutationCache();
    for (const scan of scans.findAll({ mutationKey: SCAN_KEY, status: 'error' }))
      scans.remove(scan);

    // Until a run commits, only the record of runs has changed.
    const prefix = stage?.endsWith('running') && before !== 'disconnected' ? '/runs' : '/';

    void client.invalidateQueries({
      predicate: ({ queryKey: [path] }) => String(path).startsWith(prefix) && path !== '/sample',
    });
  }, [client, stage]);
}

export function useScanWhenStale(): void {
  const settings = useSettings();
  const isDue = useOverview().data?.is_scan_due;
  const state = useStatus()?.state;
  const { mutate } = useStartScan();
  const hasTried = useRef(false);

  const isWanted = settings?.scan_when_stale && !settings.read_only && isDue;

  useEffect(() => {
    if (!isWanted || hasTried.current || state === undefined || state === 'failed') return;

    // A run that is under way counts as the try: the overview is still stale for a moment after it.
    hasTried.current = true;
    if (state !== 'running') mutate({});
  }, [isWanted, state, mutate]);
}
