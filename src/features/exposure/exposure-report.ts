import { z } from 'zod';
import { Certainty } from '../../model/consumers.js';
import { tagText } from '../../model/tags.js';
import type { View } from '../../store/schema.js';
import { findBlindSpots } from './blind-spots.js';
import { Protection } from './protections.js';
import type { SensitiveTags } from './sensitive-tags.js';
import {
  type ExtraReaders,
  Route,
  type Spread,
  type SpreadColumn,
  type SpreadStep,
} from './spread.js';
import { readSpread } from './trace-spread.js';

const LONGEST_PATH = 30;

const PathStep = z.object({
  table: z.string(),
  column: z.string(),
  via: Route.nullable().describe('How the values came here. Null at the source.'),
});

export const ExposedColumn = z
  .object({
    table: z.string(),
    column: z.string(),
    owner: z.string().nullable(),
    tag: z.string().describe("The source's first sensitive tag, as `key` or `key=value`."),
    tags: z.array(z.object({ name: z.string(), value: z.string().nullable() })),
    from_table: z.string(),
    from_column: z.string(),
    extra_readers: z
      .array(z.string())
      .describe('Who can read it here but not at the source: the first 100.'),
    extra_reader_count: z.int().nullable().describe('Null for everyone.'),
    through: z.array(z.string()).describe('The grantees and owners by which they can.'),
    is_access_complete: z.boolean(),
    lacks: z.array(Protection).describe('What the source has, and this column has not.'),
    treatment: z.enum(['hashed', 'encrypted']).nullable(),
    certainty: Certainty.describe(
      '`possible` if a step rests on the name of the column or on a write from before its table was made again, or if only the source table is tagged.',
    ),
    is_tagged: z.boolean().describe('A tagged column is listed only in a stray copy.'),
    path: z
      .array(PathStep)
      .describe(`From the source. A longer one keeps its last ${LONGEST_PATH} steps.`),
  })
  .meta({ id: 'ExposedColumn' });

export type ExposedColumn = z.infer<typeof ExposedColumn>;

/** Where sensitive data has spread. */
export const ExposureReport = z.object({
  sensitive_columns: z.int().describe('How many tagged columns were followed.'),
  exposed: z
    .int()
    .describe('How many columns someone can, or may, read here but not at the source.'),
  untagged: z.int().describe('How many columns hold sensitive values and have no such tag.'),
  blind_spots: z.array(z.string()),
  columns: z.array(ExposedColumn).describe('The exposed, or with `all` the untagged. Worst first.'),
});

export type ExposureReport = z.infer<typeof ExposureReport>;

export async function reportExposure(
  view: View,
  tags: SensitiveTags,
  { all = false }: { all?: boolean | undefined } = {},
): Promise<ExposureReport> {
  const spread = await readSpread(view, tags);

  const untagged = spread.findings.filter(({ isTagged }) => !isTagged);
  const exposed = spread.findings.filter(
    (finding) => isExposed(finding, spread) || !finding.isAccessComplete,
  );

  return {
    sensitive_columns: spread.sensitiveColumns,
    exposed: exposed.length,
    untagged: untagged.length,
    blind_spots: await findBlindSpots(view, spread),
    columns: toColumns(all ? untagged : exposed, spread),
  };
}

/** Without the source's mask or filter, even the same readers see more. */
export function isExposed({ extraReaders, lacks }: SpreadColumn, spread: Spread): boolean {
  return spread.extraReaders[extraReaders]?.count !== 0 || lacks.length > 0;
}

export function toColumns(findings: SpreadColumn[], spread: Spread): ExposedColumn[] {
  const steps = spread.steps.map(([table, column, via = null]) => ({ table, column, via }));
  const stepAt = (position: number): z.infer<typeof PathStep> =>
    steps[position] as z.infer<typeof PathStep>;

  return findings.map((finding) => {
    const [here, source] = [stepAt(finding.step), stepAt(finding.source)];
    const { names, count, grantees } = spread.extraReaders[finding.extraReaders] as ExtraReaders;
    const tags = spread.tags[finding.tags] ?? [];

    return {
      table: here.table,
      column: here.column,
      owner: finding.owner,
      tag: tags.slice(0, 1).map(tagText).join(),
      tags,
      from_table: source.table,
      from_column: source.column,
      extra_readers: names,
      extra_reader_count: count,
      through: grantees,
      is_access_complete: finding.isAccessComplete,
      lacks: finding.lacks,
      treatment: finding.treatment ?? null,
      certainty: finding.certainty,
      is_tagged: finding.isTagged,
      path: [source, ...lastSteps(finding, spread.steps).map(stepAt)],
    };
  });
}

function lastSteps({ step, source }: SpreadColumn, steps: SpreadStep[]): number[] {
  const positions: number[] = [];

  for (
    let at = step;
    at !== source && positions.length < LONGEST_PATH;
    at = steps[at]?.[3] ?? source
  )
    positions.push(at);

  return positions.reverse();
}
