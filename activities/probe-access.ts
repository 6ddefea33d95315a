import { probeAccess as probe } from '../src/features/inventory/probe-access.js';
import { stepActivity } from './adapter.js';
import type { Dependencies, SourceInput } from './dependencies.js';

export function probeAccess(
  dependencies: Dependencies,
  { lease, source }: SourceInput,
): Promise<{ isReadable: boolean }> {
  return stepActivity(dependencies, lease, 'probeAccess', async (step) => ({
    isReadable: await probe(step, step.source(source)),
  }));
}
