import { committedView } from '../../src/engine/runs.js';
import { AccessReader } from '../../src/features/access/access-reader.js';
import { readTables } from '../../src/features/inventory/store/tables.js';

export const READ = ['USE_CATALOG', 'USE_SCHEMA', 'SELECT'];

/** Spares a warehouse the statements that have no bearing on access. */
export const ONLY_ACCESS = {
  include_tags: false,
  include_table_constraints: false,
  include_table_lineage: false,
  include_usage_statistics: false,
};

/** Makes all three levels of grants exist, as they do in a whole export. */
export function withGrants(estate) {
  return estate.add('catalog_privileges').add('schema_privileges').add('table_privileges');
}

export async function accessTo(project, table) {
  return (await project.json('show', table)).access;
}

/** By principal: "RW", "R", "W" or "", and then what is missing. */
export async function verdictsOn(project, table) {
  return Object.fromEntries(
    (await accessTo(project, table)).entries.map(({ principal, read, write, missing }) => [
      principal,
      [(read ? 'R' : '') + (write ? 'W' : ''), ...missing].join(' ').trim(),
    ]),
  );
}

export async function extraReaders(project, copy, original) {
  const view = await committedView((await project.store()).db);
  const reader = await AccessReader.open(view);
  const access = await reader.read([...(await readTables(view, [copy, original])).values()]);

  return reader.extraReaders(access.get(copy), access.get(original));
}

export async function membersOf(project, group) {
  const reader = await AccessReader.open(await committedView((await project.store()).db));

  return reader.membersOf(group);
}
