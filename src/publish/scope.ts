import type { Config } from '../config/config.js';
import { getRun, isOvertaken, listRuns, type Run } from '../engine/runs.js';
import { listScopes } from '../engine/scopes.js';
import { listSources } from '../engine/source-records.js';
import { LakemapError } from '../model/errors.js';
import type { Note } from '../model/notes.js';
import { withCompanions } from '../sources/source.js';
import type { View } from '../store/schema.js';
import { SourceView } from './source-view.js';

/** What one publication covers. */
export interface PublicationScope {
  run: Run;
  /** A source that has never been read is left out, so nothing is sent or retracted for it. */
  sourceViews: SourceView[];
  /** False while any source is partly unread. */
  mayRemove: boolean;
}

export const REMOVALS_HELD: Note = {
  level: 'left_out',
  code: 'removals_held',
  message: 'Nothing is retracted or taken off while a source is partly unread.',
  count: 1,
};

export async function scopeOf(
  view: View,
  config: Pick<Config, 'sources'>,
): Promise<PublicationScope> {
  const sources = new Map((await listSources(view)).map((source) => [source.id, source]));
  const configured = config.sources.flatMap(withCompanions);
  const published = configured.filter(({ id }) => sources.has(id));
  const run = await getRun(view);

  const isUnread = (await listScopes(view)).some(
    ({ source, state }) => state === 'unread' && configured.some(({ id }) => id === source),
  );

  return {
    run,
    sourceViews: published.map((each) => new SourceView(each, { view, run, sources, published })),
    mayRemove: !isUnread,
  };
}

/**
 * The store purges the rows of an overtaken run, and those would look as if they had been removed.
 */
export async function refuseOutdatedRun({ db, run }: View): Promise<void> {
  if (isOvertaken(run, await listRuns(db))) {
    throw new LakemapError(
      'invalid',
      `Run ${run} has been overtaken by later harvests while it was being published. Run \`lakemap publish\`.`,
    );
  }
}
