// Where sensitive data has spread, in the compact form in which a run stores it.

import { z } from 'zod';
import type { Certainty } from '../../model/consumers.js';
import type { Tag } from '../../model/inventory.js';
import { Precomputed, PrecomputedList } from '../../store/precomputed.js';
import type { View } from '../../store/schema.js';
import type { Protection } from './protections.js';

export const Route = z
  .enum(['write', 'view', 'alias', 'origin', 'copy'])
  .describe(
    '`origin` is the write that made a table, and `copy` the evidence of the clean-up plan.',
  );

export type Route = z.infer<typeof Route>;

/** A column on a path. It names the one before it by its position in `Spread.steps`. */
export type SpreadStep = [table: string, column: string, via?: Route, previous?: number];

/** Who can read a column but not its source. */
export interface ExtraReaders {
  /** The first few. */
  names: string[];
  /** Null for everyone. */
  count: number | null;
  grantees: string[];
}

/** One column that holds sensitive values. Its numbers are positions in the lists of `Spread`. */
export interface SpreadColumn {
  step: number;
  source: number;
  extraReaders: number;
  tags: number;
  owner: string | null;
  treatment?: 'hashed' | 'encrypted' | undefined;
  certainty: Certainty;
  lacks: Protection[];
  isTagged: boolean;
  isAccessComplete: boolean;
}

export interface Spread {
  /** Stands for the settings and row checks with which it was traced. */
  basis: string;
  sensitiveColumns: number;
  blindSpots: string[];
  tags: Tag[][];
  steps: SpreadStep[];
  extraReaders: ExtraReaders[];
  /** Worst first. */
  findings: SpreadColumn[];
}

const SUMMARY = new Precomputed<Omit<Spread, 'steps' | 'extraReaders' | 'findings'>>('spread');
const STEPS = new PrecomputedList<SpreadStep>('steps of spread');
const EXTRA_READERS = new PrecomputedList<ExtraReaders>('readers of spread');
const FINDINGS = new PrecomputedList<SpreadColumn>('findings of spread');

export async function putSpread(transaction: View, spread: Spread): Promise<void> {
  const { steps, extraReaders, findings, ...summary } = spread;

  await SUMMARY.put(transaction, summary);
  await STEPS.put(transaction, steps);
  await EXTRA_READERS.put(transaction, extraReaders);
  await FINDINGS.put(transaction, findings);
}

/** Undefined unless the run stored one with this basis. */
export async function readStoredSpread(view: View, basis: string): Promise<Spread | undefined> {
  const summary = await SUMMARY.read(view);
  if (summary?.basis !== basis) return undefined;

  return {
    ...summary,
    steps: await STEPS.read(view),
    extraReaders: await EXTRA_READERS.read(view),
    findings: await FINDINGS.read(view),
  };
}

/** False for a run of a release that did not trace it, and so remembered less. */
export async function hasStoredSpread(view: View): Promise<boolean> {
  return (await SUMMARY.read(view)) !== undefined;
}
