// Sentences for the reports that must say what they could not see.

import { uniq } from 'es-toolkit/array';
import { listScopes } from '../../engine/scopes.js';
import { listSources } from '../../engine/source-records.js';
import { groupBy } from '../../model/collections.js';
import { type Feature, featureLabel } from '../../model/features.js';
import { isSelective } from '../../model/filters.js';
import type { View } from '../../store/schema.js';
import { counted, listedBriefly } from '../../text/phrases.js';
import { describeGap, isMissed } from './run-report.js';

const MOST_GAPS = 5;
const MOST_NAMES = 10;

/** Which `needed` features could not be read, which `expected` ones a source lacks, and what the config leaves out. */
export async function describeUnread(
  view: View,
  needed: Feature[],
  expected: Feature[],
): Promise<string[]> {
  const scopes = await listScopes(view);
  const missed = scopes.filter((scope) => needed.includes(scope.feature) && isMissed(scope));
  const selective = (await listSources(view)).filter(({ filters }) => isSelective(filters));

  const lacking = scopes.filter(
    (scope) =>
      expected.includes(scope.feature) &&
      scope.catalog === null &&
      scope.state !== 'read' &&
      !isMissed(scope),
  );

  return [
    ...missed.slice(0, MOST_GAPS).map((scope) => `${scope.source}: ${describeGap(scope)}`),
    ...(missed.length > MOST_GAPS
      ? [`${counted(missed.length - MOST_GAPS, 'more scope')} could not be read.`]
      : []),
    ...[...groupBy(lacking, ({ source }) => source)].map(
      ([source, alike]) =>
        `${source}: Not provided, or switched off: ${alike.map(({ feature }) => featureLabel(feature)).join('; ')}.`,
    ),
    ...selective.map(
      ({ id }) => `${id}: The config leaves some tables out, and what they feed is not followed.`,
    ),
  ];
}

/** No sentence if there are no names. */
export function about(names: string[], noun: string, trouble: string): string[] {
  const distinct = uniq(names);

  return distinct.length === 0
    ? []
    : [`${counted(distinct.length, noun)} ${trouble}: ${listedBriefly(distinct, MOST_NAMES)}.`];
}
