import { listScopes } from '../../engine/scopes.js';
import { readSource } from '../../engine/source-records.js';
import { EXTRAS, type Feature } from '../../model/features.js';
import { definitionOf } from '../../sources/registry.js';
import type { View } from '../../store/schema.js';

/**
 * Those of some features that a source could have, but that its last run did not read whole. Whether
 * a feature was refused, missing or switched off makes no difference.
 */
export async function unreadFeatures(
  view: View,
  source: string,
  features: Feature[],
): Promise<Feature[]> {
  const scopes = await listScopes(view, source);
  const stored = await readSource(view, source);
  const hasExtras = (stored && definitionOf(stored)?.hasExtras) ?? false;

  // When nothing of a source could be read, its other scopes stay as an earlier run left them.
  const isHeldBack = scopes.some(
    ({ catalog, feature, state }) => catalog === null && feature === 'tables' && state === 'unread',
  );

  return features.filter((feature) => {
    const own = scopes.filter((scope) => scope.feature === feature);

    // A run of an earlier release left no scope for an extra that it did not know.
    if (own.length === 0) return hasExtras && EXTRAS.includes(feature);

    return isHeldBack || own.some(({ state }) => state !== 'read');
  });
}
