import { FakeRest } from './fake-rest.js';
import { Project } from './project.js';

/** A project that reads an estate over REST alone. */
export async function overRest(estate, keys = {}) {
  const rest = await FakeRest.start(estate);

  return { rest, project: new Project().useWarehouse(rest, keys) };
}

/** The map, without what only the system tables can say: origins, SQL, users, and consumers' columns. */
export async function comparableMap(project) {
  const idsOf = (consumers) =>
    consumers.flatMap(({ kind, id }) => (kind === 'user' ? [] : `${kind} ${id}`)).sort();

  const tables = (await project.everyTable()).map(
    ({ unread, not_provided, access, usage, origin, read_by, written_by, ...table }) => ({
      ...table,
      access: access.entries,
      read_by: idsOf(read_by),
      written_by: idsOf(written_by),
    }),
  );
  const edges = (await project.json('lineage')).map(
    ({ source, target, kind, columns, last_seen }) => ({
      source,
      target,
      kind,
      columns,
      last_seen,
    }),
  );

  return { tables, edges, groups: await project.json('duplicates', '--all') };
}

export function warningsOf(report) {
  return report.warnings.map(({ code }) => code);
}

export function unreadOf(report) {
  return report.unread.map(({ feature }) => feature).sort();
}
