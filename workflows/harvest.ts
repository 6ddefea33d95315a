import type { RunResult } from '../src/model/run.js';
import {
  DETECT_INPUT_HELP,
  detectInput,
  FORGET_INPUT_HELP,
  forgetInput,
  HARVEST_INPUT_HELP,
  harvestInput,
} from './contracts.js';
import { parseInput } from './input.js';
import { detectSteps, forgetSteps, harvestSteps } from './order.js';
import { withRun } from './with-run.js';

export async function harvest(input?: unknown): Promise<RunResult> {
  const { expect, ...options } = parseInput(harvestInput, input, HARVEST_INPUT_HELP);

  return withRun({ options, expect }, harvestSteps);
}

/** Dropping a source is a run like any other: it takes the lease, commits whole, and shows in `diff`. */
export async function forget(input?: unknown): Promise<RunResult> {
  const { source } = parseInput(forgetInput, input, FORGET_INPUT_HELP);

  return withRun({ options: {}, forget: source }, (run) => forgetSteps(run, source));
}

/** Scores the map for duplicates again, as a run of its own that reads no source. */
export async function detect(input?: unknown): Promise<RunResult> {
  const { threshold, expect } = parseInput(detectInput, input, DETECT_INPUT_HELP);

  return withRun({ options: {}, detect: { threshold }, expect }, detectSteps);
}
