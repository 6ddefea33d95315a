/** These shapes are the public JSON, so their keys are spelled as it spells them. */
export interface DuplicatePair {
  table_a: string;
  table_b: string;
  column_similarity: number;
  type_similarity: number;
  name_similarity: number;
  lineage_similarity: number;
  composite_score: number;
}

export type GroupTag = 'governance_view' | 'pipeline_stage' | 'shared_source';

export interface DuplicateGroup {
  group_id: number;
  label: string;
  tables: string[];
  pairs: DuplicatePair[];
  /** Set on a large group, whose `pairs` holds only each member's best links. */
  pairs_truncated: boolean;
  gold_standard: string;
  gold_scores: Record<string, number>;
  tags: GroupTag[];
  table_types: string[];
  owners: string[];
  /** Members other than the gold standard that nothing was seen to read. */
  dead_duplicates: string[];
  lineage_info: { lineage_coverage?: number };
}

export const SCORERS = ['classic'] as const;

export type ScorerName = (typeof SCORERS)[number];

export interface SignalWeights {
  columns: number;
  types: number;
  name: number;
  lineage: number;
}

export interface DuplicateSettings {
  scorer: ScorerName;
  threshold: number;
  weights: SignalWeights;
  /** Head word to its variants, on top of the scorer's own. */
  synonyms: Record<string, string[]>;
}

export const LOWEST_THRESHOLD = 0.1;

const HIDDEN_TAGS: ReadonlySet<GroupTag> = new Set(['governance_view', 'pipeline_stage']);

/** Such groups are copies by design, and would bury the accidents. */
export function isHiddenByDefault(group: DuplicateGroup): boolean {
  return group.tags.some((tag) => HIDDEN_TAGS.has(tag));
}
