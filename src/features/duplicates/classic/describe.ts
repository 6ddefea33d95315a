import { groupBy } from '../../../model/collections.js';
import { type GroupTag, isHiddenByDefault } from '../../../model/duplicates.js';
import { titleCase } from '../naming/words.js';
import { looksLike } from '../roles/sentences.js';
import type { Explanation } from '../scorer.js';
import { haveCommonParent, type TableFacts } from '../table-facts.js';
import type { ClassicFeatures } from './score.js';
import { nameTokens } from './vocabulary.js';

type FeatureLookup = (table: TableFacts) => ClassicFeatures;

const TIERS = ['gold', 'silver', 'bronze'];
const MOST_LABEL_WORDS = 3;
const COMMON_SHARE = 0.4;

/** Names a group after the words that most of its members' names share, or else its shortest name. */
export function labelOf(members: TableFacts[]): string {
  const words = members.flatMap((member) => [...nameTokens(member.name.table)]).filter(Boolean);
  const enough = Math.max(2, COMMON_SHARE * members.length);

  const common = [...groupBy(words, (word) => word)]
    .filter(([, uses]) => uses.length >= enough)
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_LABEL_WORDS)
    .map(([word]) => word);

  const [shortest = ''] = members
    .map((member) => member.name.table)
    .sort((a, b) => a.length - b.length);

  return titleCase(common.length > 0 ? common.join(' ') : shortest.replace(/[_-]/g, ' '));
}

/** Tags apply to the whole group: all members are there by design, or all but one may be copies. */
export function explain(bestFirst: TableFacts[], featuresOf: FeatureLookup): Explanation {
  const [gold, ...others] = bestFirst;
  const tags = tagsOf(bestFirst, featuresOf);
  const hasCopies = gold !== undefined && !isHiddenByDefault({ tags });

  const copy = hasCopies && {
    keeper: gold,
    copiedAt: null,
    renames: [],
    evidence: [looksLike(gold)],
    holds: [],
  };

  return {
    tags,
    byDesign: new Map(),
    copies: new Map(copy ? others.map((each) => [each, copy]) : []),
  };
}

function tagsOf(members: TableFacts[], featuresOf: FeatureLookup): GroupTag[] {
  const tags: GroupTag[] = [];

  if (isGovernanceView(members, featuresOf)) tags.push('governance_view');
  if (hasDirectFlow(members) || spansTiers(members)) tags.push('pipeline_stage');
  if (haveCommonParent(members)) tags.push('shared_source');

  return tags;
}

function isGovernanceView(members: TableFacts[], featuresOf: FeatureLookup): boolean {
  const view = members.find((member) => member.type === 'VIEW');
  const table = members.find((member) => member.type !== 'VIEW');
  if (members.length !== 2 || !view || !table) return false;

  const shown = featuresOf(view).columns;
  const stored = featuresOf(table).columns;

  return shown.size > 0 && [...shown].every((column) => stored.has(column));
}

function hasDirectFlow(members: TableFacts[]): boolean {
  const keys = new Set(members.map((member) => member.key));

  return members.some((member) => [...member.parents.keys()].some((parent) => keys.has(parent)));
}

function spansTiers(members: TableFacts[]): boolean {
  const tiers = members.map((member) =>
    TIERS.filter((tier) => member.name.catalog.toLowerCase().includes(tier)),
  );

  return tiers.every((found) => found.length > 0) && new Set(tiers.flat()).size >= 2;
}
