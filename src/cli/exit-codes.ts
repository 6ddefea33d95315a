export const EXIT = { complete: 0, failed: 1, usage: 2, partial: 3, skipped: 4 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];
