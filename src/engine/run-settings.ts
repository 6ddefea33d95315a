import {
  DEFAULT_SETTINGS,
  type GivenSettings,
  type ReportSettings,
} from '../config/report-settings.js';
import type { View } from '../store/schema.js';
import { getRun } from './runs.js';

/** Each setting as the config at hand gives it, else as the run stored it, else its default. */
export async function readSettings(view: View, given: GivenSettings = {}): Promise<ReportSettings> {
  return { ...DEFAULT_SETTINGS, ...(await storedSettings(view)), ...given };
}

export async function storedSettings(view: View): Promise<GivenSettings | undefined> {
  return view.run === 0 ? undefined : (await getRun(view)).plan.settings;
}
