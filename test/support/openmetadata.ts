import { FakeOpenMetadata } from './fake-openmetadata.js';
import { Project } from './project.js';

/** The schema `c.s`, as the server calls it. */
export const S = 'unity-catalog.c.s';

/** A fake server, and a project that publishes an export to it. `publish(estate)` harvests first. */
export async function withOpenMetadata(sinkKeys = {}, sourceKeys = {}) {
  const server = await FakeOpenMetadata.start();
  const project = new Project().useExport(sourceKeys, {
    sinks: [server.sink(sinkKeys)],
    fail_safe_threshold: 100,
  });

  const publish = async (estate = undefined, options = {}) => {
    if (estate) await project.seed(estate);
    server.calls = [];

    return project.publish(options);
  };

  return { server, project, publish, table: (name) => server.get('tables', `${S}.${name}`) };
}

/** An edge's mappings, as "column>column". */
export function mappingsOf({ columnsLineage = [] }) {
  const last = (fqn) => /("[^"]*"|[^.]*)$/.exec(fqn)[0];

  return columnsLineage
    .flatMap(({ fromColumns, toColumn }) =>
      fromColumns.map((from) => `${last(from)}>${last(toColumn)}`),
    )
    .sort();
}

export function tagsOf({ tags }) {
  return tags.map(({ tagFQN }) => tagFQN).sort();
}
