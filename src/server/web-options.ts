import { z } from 'zod';
import type { Environment } from '../config/environment.js';
import type { GivenSettings } from '../config/report-settings.js';
import type { AppSettings } from '../config/top-level-keys.js';
import { VERSION } from '../config/version.js';
import type { SampleSource } from '../sources/sources.js';
import type { ListenOptions } from './listen.js';

/** All that a web server is started with. It is plain data, so that it can be sent to a thread. */
export interface WebOptions extends ListenOptions {
  home: string;
  env: Environment;
  name: string | undefined;
  store: string | undefined;
  app: AppSettings;
  reportSettings: GivenSettings;
  hasSources: boolean;
  /** The flags to add to each command that the app suggests, so that it works in any folder. */
  commandFlags: Record<string, string>;
  /** These hold credentials, so they are passed only if sample rows are switched on. */
  warehouses: SampleSource[];
}

/** What the web app is told of the options. */
export const Settings = z.object({
  name: z.string().nullable(),
  version: z.string(),
  read_only: z.boolean(),
  sample_rows: z.boolean(),
  scan_when_stale: z.boolean(),
  stale_after_days: z.number(),
  has_sources: z.boolean().describe('It was started with a config, or with `--from`.'),
  command_flags: z
    .record(z.string(), z.string())
    .describe("For each command, the flags that aim it at this server's home, config and export."),
});

export type Settings = z.infer<typeof Settings>;

export function toSettings({ name, app, hasSources, commandFlags }: WebOptions): Settings {
  return {
    name: name ?? null,
    version: VERSION,
    read_only: app.read_only,
    sample_rows: app.sample_rows,
    scan_when_stale: app.scan_when_stale,
    stale_after_days: app.stale_after_days,
    has_sources: hasSources,
    command_flags: commandFlags,
  };
}
