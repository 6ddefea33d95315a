import { Overview, reportOverview } from '../../features/runs/overview-report.js';
import type { Api } from '../api.js';
import { Settings, toSettings } from '../web-options.js';

export function addOverviewRoutes(api: Api): void {
  api.add('GET /settings', {
    summary: 'What this server allows',
    answer: Settings,
    handle: async ({ options }) => toSettings(options),
  });

  api.add('GET /overview', {
    summary: 'The size, age and gaps of the map',
    answer: Overview,
    handle: ({ latest, options }) => reportOverview(latest, options.app.stale_after_days),
  });
}
