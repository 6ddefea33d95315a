import type { SourceRecord } from '../../engine/source-records.js';
import { type Feature, featureLabel, GRANT_FEATURES } from '../../model/features.js';
import { isHiveCatalog } from '../../model/names.js';
import type { GrantVisibility } from '../../model/principals.js';
import type { Scope } from '../../model/run.js';
import { definitionOf } from '../../sources/registry.js';
import { formatCount } from '../../text/phrases.js';

const MOST_GROUPS_NAMED = 5;

const IF_WHOLE = 'If they are whole, set sees_all_grants: true on the source.';

const VISIBILITY_CAVEATS: Record<GrantVisibility | 'undecided', string[]> = {
  whole: [],
  undecided: ['These grants were read by an older lakemap. Harvest again.'],
  declared_partial: [
    "The source's config says that its reader sees only some grants (sees_all_grants: false). Read them as a metastore admin, and remove the key.",
  ],
  unproven: [
    `Databricks shows a reader who is not an admin only its own grants, and nothing proves that this one sees more. Read as a metastore admin, or from an admin's snapshot. ${IF_WHOLE}`,
  ],
  one_reader: [
    `These grants could all be one person's, which is all that Databricks shows to someone who is not an admin. Copy them again as a metastore admin. ${IF_WHOLE}`,
  ],
};

export const NO_SOURCE = 'No source reports the grants of this table.';

/** Whether a source has any grants stored, by its source-wide scopes. */
export function offersGrants({ id }: SourceRecord, scopes: Scope[]): boolean {
  return scopes.some(
    ({ source, feature, lastGoodRead }) =>
      source === id && GRANT_FEATURES.includes(feature) && lastGoodRead !== null,
  );
}

/** Why what a source says of access in one catalog may be incomplete. `scopes` cover that catalog. */
export function gapsOf(source: SourceRecord, catalog: string, scopes: Scope[]): string[] {
  const never = definitionOf(source)?.neverHas?.grants;
  if (never) return [never];

  if (source.hive && isHiveCatalog(catalog)) {
    return ['Grants on Hive tables are not read. Look them up with SHOW GRANTS.'];
  }

  const own = scopes.filter((scope) => scope.source === source.id);

  const labelsOf = (state: Scope['state']): string =>
    GRANT_FEATURES.filter((feature) =>
      own.some((scope) => scope.feature === feature && scope.state === state),
    )
      .map((feature) => featureLabel(feature))
      .join(', ');

  if (labelsOf('off')) return ['Grants are not read. Set include_grants: true on the source.'];

  const needed: Feature[] = ['catalogs', 'schemas', 'tables', ...GRANT_FEATURES];
  const absent = labelsOf('absent');

  const gaps = own
    .filter(({ feature, state }) => needed.includes(feature) && state === 'unread')
    .map(describeMissed);

  if (absent) {
    gaps.push(
      `The source does not provide ${absent}. Add them: \`lakemap sql export\` and \`lakemap sql snapshot\` print the statements.`,
    );
  }
  if (!offersGrants(source, own)) return gaps.length > 0 ? gaps : [NO_SOURCE];

  if (source.omitsOwners) {
    gaps.push('Owners are not read. Set include_ownership: true on the source.');
  }

  return [...gaps, ...VISIBILITY_CAVEATS[source.grantSight ?? 'undecided']];
}

/** Membership that could not be read, from the source-wide scopes. */
export function membershipFaults(scopes: Scope[]): string[] {
  return scopes
    .filter(({ feature }) => feature === 'group_membership')
    .filter(({ state }) => state === 'unread' || state === 'degraded')
    .map(describeMissed);
}

export function unknownMembers(groups: string[]): string {
  const hidden = groups.length - MOST_GROUPS_NAMED;
  const named = groups.slice(0, MOST_GROUPS_NAMED).join(', ');

  return `Group membership is unknown for ${named}${hidden > 0 ? ` and ${formatCount(hidden)} more` : ''}, so a member may hold more than is shown. Turn on scim, or list the members in a group_membership table or file.`;
}

function describeMissed({ feature, reason, lastGoodRead }: Scope): string {
  const age = lastGoodRead === null ? '' : ", so an earlier run's data stands in";

  return `Could not read ${featureLabel(feature)}${age}. ${reason ?? ''}`.trim();
}
