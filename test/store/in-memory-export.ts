import { groupBy } from '../../src/model/collections.js';
import { dayOf } from '../../src/model/time.js';
import { Project } from '../support/project.js';

const READABLE = { state: 'readable' };

const UNDESCRIBED = {
  owner: null,
  comment: null,
  createdAt: null,
  createdBy: null,
  updatedAt: null,
  updatedBy: null,
};

const RELATIONS = ['tables', 'columns', 'table_tags'];

/**
 * Has a project read its export from memory whenever that has only tables and their tags. Every step
 * still runs, but without DuckDB, which is most of the cost of a small harvest. It always reports
 * tags as readable, so a test that goes on to a richer estate needs a plain `Project`.
 */
export function inMemory(project = new Project()) {
  const estates = new Map();
  const [writeExport, job] = [project.writeExport.bind(project), project.job.bind(project)];

  project.writeExport = (estate, folder = project.exportFolder) => {
    estates.set(folder, estate);

    return writeExport(estate, folder);
  };

  project.job = async () => {
    const made = await job();
    const estate = estates.get(project.exportFolder);

    if (estates.size === 1 && estate && isPlain(estate))
      made.sources.with = (_source, _watcher, use) => use(readerOf(estate));

    return made;
  };

  return project;
}

function isPlain({ rows, files }) {
  return files.size === 0 && [...rows.keys()].every((relation) => RELATIONS.includes(relation));
}

function readerOf({ rows, now }) {
  const tables = recordsOf(rows.get('columns'), 'tables', (columns) => ({
    ...UNDESCRIBED,
    type: 'MANAGED',
    format: 'DELTA',
    storagePath: null,
    columns: columns.map((row) => ({
      name: row.column_name,
      type: row.full_data_type,
      nullable: true,
    })),
  }));

  const tags = recordsOf(rows.get('table_tags') ?? [], 'table_tags', (own) =>
    own.map((row) => ({ name: row.tag_name, value: row.tag_value ?? null })),
  );

  const containers = tables.flatMap(({ name: { catalog, schema } }) => [
    { kind: 'catalogs', name: { catalog }, content: UNDESCRIBED },
    { kind: 'schemas', name: { catalog, schema }, content: UNDESCRIBED },
  ]);

  return {
    probe: async () => ({
      access: { catalogs: READABLE, schemas: READABLE, tables: READABLE, table_tags: READABLE },
      window: { firstDay: dayOf(now), end: now },
      principal: null,
      memo: {},
      notes: [],
    }),

    async *readInventory({ kind, slice }, after) {
      const items = [...containers, ...tables, ...tags].filter(
        (record) =>
          record.kind === kind && (slice.catalog ?? record.name.catalog) === record.name.catalog,
      );

      if (after === undefined) yield { items, cursor: ['all'] };
    },
  };
}

function recordsOf(rows, kind, contentOf) {
  const nameOf = (row) => ({
    catalog: row.table_catalog ?? row.catalog_name,
    schema: row.table_schema ?? row.schema_name,
    table: row.table_name,
  });

  return [...groupBy(rows, (row) => JSON.stringify(nameOf(row))).values()].map((own) => ({
    kind,
    name: nameOf(own[0]),
    content: contentOf(own),
  }));
}
