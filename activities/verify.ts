import { refuseForeignRun } from '../src/engine/expectation.js';
import { closeVerification as close } from '../src/features/verify/close-verification.js';
import { comparePairs as compare } from '../src/features/verify/compare-pairs.js';
import { openVerification as open } from '../src/features/verify/open-verification.js';
import type { VerifyOptions } from '../src/features/verify/plan-verification.js';
import type { VerifyResult } from '../src/model/row-comparison.js';
import type { Expectation, Holder } from '../src/model/run.js';
import { longActivity, shortActivity } from './adapter.js';
import type { Dependencies } from './dependencies.js';

interface VerificationInput {
  holder: Holder;
  expect: Partial<Expectation>;
}

export interface VerifyActivities {
  openVerification(input: VerificationInput & VerifyOptions): Promise<{ isOpen: boolean }>;
  comparePairs(input: VerificationInput): Promise<void>;
  closeVerification(input: VerificationInput & { failure?: string }): Promise<VerifyResult>;
}

export function verifyActivities(dependencies: Dependencies): VerifyActivities {
  const { context, holders } = dependencies;

  return {
    openVerification: ({ holder, expect, ...options }) =>
      shortActivity(dependencies, async () => {
        refuseForeignRun(context, expect);

        return { isOpen: await open(context, holders, holder, options) };
      }),

    comparePairs: ({ holder, expect }) =>
      longActivity(dependencies, (attempt) => {
        refuseForeignRun(context, expect);

        return compare(context, holder, attempt);
      }),

    closeVerification: ({ holder, failure }) =>
      shortActivity(dependencies, () =>
        close(context.store.db, holder, failure ? context.config.secrets.redact(failure) : null),
      ),
  };
}
