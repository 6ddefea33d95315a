import { z } from 'zod';
import { ColumnPair } from './lineage.js';

// These shapes are stored, and are also the public JSON, so their keys are in snake case.

export const DuplicatePair = z
  .object({
    table_a: z.string(),
    table_b: z.string(),
    column_similarity: z.number(),
    type_similarity: z.number(),
    name_similarity: z.number(),
    lineage_similarity: z.number(),
    composite_score: z.number(),
    reasons: z.array(z.string()),
  })
  .meta({ id: 'Pair' });

export type DuplicatePair = z.infer<typeof DuplicatePair>;

/** Tables that are alike on purpose. A group has these tags only if they explain all of it. */
export const DESIGN_TAGS = [
  'governance_view',
  'pipeline_stage',
  'shards',
  'environment_copy',
  'family',
  'own_rows',
] as const;

export const GROUP_TAGS = [...DESIGN_TAGS, 'shared_source', 'lineage_confirmed'] as const;

export type DesignTag = (typeof DESIGN_TAGS)[number];
export type GroupTag = (typeof GROUP_TAGS)[number];

const TrustMark = z.enum([
  'certified',
  'documented',
  'owned',
  'deprecated',
  'scratch',
  'backup',
  'non-production',
  'copy',
  'view',
  'shallow clone',
]);

export type TrustMark = z.infer<typeof TrustMark>;

/** The parts that add up to a gold score. */
export const GoldParts = z.object({
  completeness: z.number(),
  freshness: z.number(),
  consumers: z.number(),
  position: z.number(),
  trust: z.number(),
  marks: z.array(TrustMark).describe('What `trust` was scored from.'),
});

export type GoldParts = z.infer<typeof GoldParts>;

/** A reason to think that a table's rows exist elsewhere, or that nobody needs it. */
export const Evidence = z
  .object({
    kind: z
      .enum([
        'alike',
        'clone',
        'projection',
        'subset',
        'replaced',
        'columns',
        'name',
        'size',
        'rows',
        'unwritten',
        'unread',
      ])
      .describe('`alike` means that it only looks like its keeper.'),
    message: z.string(),
  })
  .meta({ id: 'Evidence' });

export type Evidence = z.infer<typeof Evidence>;

/** A reason to keep a copy, though nobody may read it. */
export const Hold = z
  .object({
    kind: z.enum([
      ...['tag', 'comment', 'archive', 'family', 'decision', 'config'],
      ...['recent', 'refreshed', 'edited', 'columns', 'rows', 'keeper'],
      ...['view', 'job', 'foreign_key', 'share', 'shallow_clone', 'job_trigger', 'files'],
    ] as const),
    message: z.string(),
  })
  .meta({ id: 'Hold' });

export type Hold = z.infer<typeof Hold>;

/** A member of a group that is not alike by design: a copy, or a table that may be one. */
export const RedundantCopy = z.object({
  table: z.string(),
  keeper: z.string(),
  copied_at: z
    .string()
    .nullable()
    .describe('When its rows and its keeper’s parted, if that was seen.'),
  renames: z
    .array(ColumnPair)
    .describe(
      'Its columns (`target`) that have another name in its keeper (`source`), in lower case.',
    ),
  evidence: z.array(Evidence),
  holds: z.array(Hold).describe('In a group, only those that come from comparing the two tables.'),
  extra_readers: z
    .array(z.string())
    .nullable()
    .describe(
      'If more principals can read the copy than its keeper, some of them. Null if access to either is possibly incomplete.',
    ),
});

export type RedundantCopy = z.infer<typeof RedundantCopy>;

/** Looking alike is not being a copy. */
export function onlyLooksAlike({ evidence }: Pick<RedundantCopy, 'evidence'>): boolean {
  return evidence.some(({ kind }) => kind === 'alike');
}

export const DuplicateGroup = z.object({
  group_id: z.int(),
  label: z.string(),
  tables: z.array(z.string()),
  pairs: z.array(DuplicatePair),
  pairs_truncated: z.boolean().describe("In a large group, `pairs` has only each member's best."),
  gold_standard: z.string(),
  gold_scores: z.record(z.string(), z.number()),
  gold_parts: z.record(z.string(), GoldParts),
  gold_reason: z.string(),
  tags: z.array(z.enum(GROUP_TAGS)),
  by_design: z.record(z.string(), z.enum(DESIGN_TAGS)).describe('The members alike on purpose.'),
  copies: z.array(RedundantCopy),
  aliases: z.record(z.string(), z.array(z.string())).describe('Only for members that have any.'),
  table_types: z.array(z.string()),
  owners: z.array(z.string()),
  dead_duplicates: z.array(z.string()).describe('Unread members, except the gold standard.'),
  lineage_info: z.object({ lineage_coverage: z.number().optional() }),
});

export type DuplicateGroup = z.infer<typeof DuplicateGroup>;

/** Enough of a group to filter and sort it by. */
export interface GroupSummary
  extends Pick<DuplicateGroup, 'group_id' | 'label' | 'tables' | 'tags'> {
  best_score: number;
  copy_count: number;
  /** Some copy can be read by more principals than its keeper. */
  is_exposed: boolean;
}

/** A user's decision that some tables, or some schemas, are fine as they are. */
export const DismissalNote = z
  .object({
    group_key: z.string().describe('The sorted members joined by commas, after `sg:` for schemas.'),
    group_type: z.enum(['object', 'schema']),
    rationale: z.string(),
    dismissed_at: z.string(),
  })
  .meta({ id: 'Dismissal' });

export type DismissalNote = z.infer<typeof DismissalNote>;
export type Dismissal = DismissalNote & { members: string[] };

export const ReviewedGroup = DuplicateGroup.extend({ dismissal: DismissalNote.or(z.null()) }).meta({
  id: 'Group',
});

export type ReviewedGroup = z.infer<typeof ReviewedGroup>;

/** Two schemas, many of whose tables are duplicates of each other. Long lists are truncated. */
export const SchemaPair = z.object({
  schema_a: z.string(),
  schema_b: z.string(),
  table_similarity: z
    .number()
    .describe('The Jaccard index of their tables, a duplicate counting as the same table.'),
  column_similarity: z.number(),
  table_counts: z.tuple([z.int(), z.int()]),
  shared: z.array(z.string()),
  only_a: z.array(z.string()),
  only_b: z.array(z.string()),
});

export type SchemaPair = z.infer<typeof SchemaPair>;

export const SCORERS = ['weighted', 'classic'] as const;

export type ScorerName = (typeof SCORERS)[number];

export interface SignalWeights {
  columns: number;
  types: number;
  name: number;
  lineage: number;
}

/** Words that mark a table or a schema, besides those that lakemap knows. */
export type ExtraWords = Record<'copy' | 'archive', string[]>;

export interface DuplicateSettings {
  scorer: ScorerName;
  threshold: number;
  weights: SignalWeights;
  /** Maps a word to its variants. These are added to the scorer's own synonyms. */
  synonyms: Record<string, string[]>;
  words: ExtraWords;
}

export const LOWEST_THRESHOLD = 0.1;

/** Groups that are alike by design are hidden, because they would bury the accidental copies. */
export function isHiddenByDefault({ tags }: Pick<DuplicateGroup, 'tags'>): boolean {
  return DESIGN_TAGS.some((tag) => tags.includes(tag));
}
