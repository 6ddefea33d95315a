import { groupBy } from '../../model/collections.js';
import type { GroupTag } from '../../model/duplicates.js';
import type { Profile } from '../profile.js';
import { featuresOf } from './score.js';
import { type ColumnNamer, nameTokens } from './vocabulary.js';

const TIERS = ['gold', 'silver', 'bronze'];
const MOST_LABEL_WORDS = 3;
const COMMON_SHARE = 0.4;

/** The words that most members' names have in common, else the shortest name. */
export function labelOf(members: Profile[]): string {
  const words = members.flatMap((member) => [...nameTokens(member.name)]).filter(Boolean);
  const enough = Math.max(2, COMMON_SHARE * members.length);

  const common = [...groupBy(words, (word) => word)]
    .filter(([, uses]) => uses.length >= enough)
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_LABEL_WORDS)
    .map(([word]) => word);

  const [shortest = ''] = members.map((member) => member.name).sort((a, b) => a.length - b.length);

  return titleCase(common.length > 0 ? common.join(' ') : shortest.replace(/[_-]/g, ' '));
}

export function tagsOf(members: Profile[], nameColumn: ColumnNamer): GroupTag[] {
  const tags: GroupTag[] = [];

  if (isGovernanceView(members, nameColumn)) tags.push('governance_view');
  if (hasDirectFlow(members) || spansTiers(members)) tags.push('pipeline_stage');
  if (hasCommonParent(members)) tags.push('shared_source');

  return tags;
}

function isGovernanceView(members: Profile[], nameColumn: ColumnNamer): boolean {
  const view = members.find((member) => member.type === 'VIEW');
  const table = members.find((member) => member.type !== 'VIEW');
  if (members.length !== 2 || !view || !table) return false;

  const shown = featuresOf(view, nameColumn).columns;
  const held = featuresOf(table, nameColumn).columns;

  return shown.size > 0 && [...shown].every((column) => held.has(column));
}

function hasDirectFlow(members: Profile[]): boolean {
  const keys = new Set(members.map((member) => member.key));

  return members.some((member) => [...member.parents].some((parent) => keys.has(parent)));
}

function spansTiers(members: Profile[]): boolean {
  const tiers = members.map((member) =>
    TIERS.filter((tier) => member.catalog.toLowerCase().includes(tier)),
  );

  return tiers.every((found) => found.length > 0) && new Set(tiers.flat()).size >= 2;
}

function hasCommonParent([first, ...others]: Profile[]): boolean {
  return [...(first?.parents ?? [])].some((parent) =>
    others.every((member) => member.parents.has(parent)),
  );
}

function titleCase(text: string): string {
  return text.replace(/(?<!\p{L})\p{L}/gu, (letter) => letter.toUpperCase());
}
