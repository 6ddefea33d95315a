import type { Consumer } from '../../model/consumers.js';

/** Databricks does not promise these paths, but its own tools use them. */
const PAGES = new Map([
  ['job', '/jobs'],
  ['pipeline', '/pipelines'],
  ['alert', '/sql/alerts'],
  ['dashboard', '/sql/dashboardsv3'],
  ['legacy_dashboard', '/sql/dashboards'],
  ['query', '/sql/editor'],
  ['notebook', '/editor/notebooks'],
  ['genie_space', '/genie/rooms'],
]);

/** The system table lists only the newer kind of alert, which has a page of its own. */
const LISTED_ALERTS = '/sql/alerts-v2';

/** A consumer's page in the workspace at `origin`. Null for a kind that has no page. */
export function linkTo(
  { kind, id, workspace }: Consumer,
  origin: string,
  { isListed }: { isListed: boolean },
): string | null {
  const pages = kind === 'alert' && isListed ? LISTED_ALERTS : PAGES.get(kind);
  if (pages === undefined) return null;

  // A host that serves several workspaces tells them apart by `o`.
  return `${origin}${pages}/${escaped(id)}${workspace === null ? '' : `?o=${escaped(workspace)}`}`;
}

/** Half a surrogate pair cannot be encoded, so it is replaced first. */
function escaped(part: string): string {
  return encodeURIComponent(part.toWellFormed());
}
