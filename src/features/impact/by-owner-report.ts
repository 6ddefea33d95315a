import { z } from 'zod';
import { Certainty } from '../../model/consumers.js';
import { summariseImpact, whomToTell } from './impact-files.js';
import { ImpactReport } from './impact-report.js';

export const Affected = z
  .object({
    certainty: Certainty,
    kind: z.string(),
    name: z.string(),
    id: z.string().nullable().describe('Null for a table or a location.'),
    workspace: z.string().nullable().optional().describe('Only a consumer has one.'),
    columns: z.array(z.string()),
    last_seen: z.string().nullable(),
    url: z.string().nullable(),
    reason: z.string(),
  })
  .meta({ id: 'Affected' });

export type Affected = z.infer<typeof Affected>;

/** An impact report, arranged as `lakemap impact` prints it. */
export const ImpactByOwner = z.object({
  summary: z.string(),
  groups: z.array(
    z.object({
      tell: z.string().nullable().describe('The owner, or failing that whoever ran it last.'),
      affected: z.array(Affected),
    }),
  ),
  ...ImpactReport.pick({ one_off_copies: true, blind_spots: true }).shape,
});

export type ImpactByOwner = z.infer<typeof ImpactByOwner>;

export function groupByOwner(report: ImpactReport): ImpactByOwner {
  return {
    summary: summariseImpact(report),
    groups: whomToTell(report).map(([tell, rows]) => ({
      tell,
      // A row has every field of its table or consumer, and parsing keeps only the documented ones.
      affected: rows.map((row) => Affected.parse(row)),
    })),
    one_off_copies: report.one_off_copies,
    blind_spots: report.blind_spots,
  };
}
