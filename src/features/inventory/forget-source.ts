import { listScopes } from '../../engine/scopes.js';
import { closeSource } from '../../engine/source-records.js';
import type { Step } from '../../engine/step.js';
import { LakemapError } from '../../model/errors.js';
import { withCompanionIds } from '../../sources/registry.js';
import type { View } from '../../store/schema.js';
import { sortedUnique } from '../../text/phrases.js';
import { didYouMean } from '../../text/suggest.js';

export async function refuseUnknownSource(view: View, source: string): Promise<void> {
  const known = sortedUnique((await listScopes(view)).map((scope) => scope.source));
  if (withCompanionIds(source).some((id) => known.includes(id))) return;

  const others =
    known.length === 0
      ? 'It has none.'
      : `It has: ${known.join(', ')}.${didYouMean(source, known)}`;

  throw new LakemapError('usage', `The store has no source named ${source}. ${others}`);
}

/** Removes all that a source reported. The steps that follow remove what was derived from that. */
export function forgetSource(step: Step, source: string): Promise<void> {
  return step.write(async (transaction) => {
    for (const id of withCompanionIds(source)) await closeSource(transaction, id);
  });
}
