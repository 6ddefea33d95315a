import { type UseMutationResult, useMutation, useQueryClient } from '@tanstack/react-query';

/** The answers that a dismissal, a decision or a verification can change. */
const AFFECTED = /^\/(groups|schema-groups|overview|catalogs|cleanup|verify$)/;

export function useRefresh(): () => Promise<void> {
  const client = useQueryClient();

  return () =>
    client.invalidateQueries({ predicate: ({ queryKey: [path] }) => AFFECTED.test(String(path)) });
}

export function useChange(
  write: () => Promise<unknown>,
  onDone?: () => void,
): UseMutationResult<unknown, Error, void> {
  const refresh = useRefresh();

  return useMutation({
    mutationFn: write,
    onSuccess: async () => {
      await refresh();
      onDone?.();
    },
  });
}
