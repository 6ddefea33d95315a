import { serveWorkspace } from './https-server.js';
import { onFinished } from './lifetime.js';

const UNITY = '/api/2.1/unity-catalog';

export const PAGE_SIZE = 3;
export const READER = 'reader@example.com';

export const FORBIDDEN = {
  status: 403,
  body: { error_code: 'PERMISSION_DENIED', message: 'User does not have the privilege.' },
};

/** By path: the export's name for a list, and the member of the reply that holds its entries. */
export const NAME_LISTS = {
  '/api/2.0/lakeview/dashboards': { list: 'dashboards', member: 'dashboards' },
  '/api/2.0/sql/queries': { list: 'queries', member: 'results' },
  '/api/2.0/genie/spaces': { list: 'genie_spaces', member: 'spaces' },
};

const NOT_FOUND = { status: 404, body: { error_code: 'NOT_FOUND', message: 'No such object.' } };
const BAD_REQUEST = { status: 400, body: { error_code: 'INVALID_PARAMETER_VALUE' } };

/**
 * A workspace's REST API over an estate, with the service's paging rules: small pages in no useful
 * order, an empty page that has a token, tokens that hold a "+", and empty lists left out.
 *
 * `intercept({route, name, query})` can answer a call with `{status, body, headers}`.
 */
export class FakeRest {
  calls = [];
  mostInFlight = 0;
  /** The reader has BROWSE and nothing else. */
  isBrowseOnly = false;
  /** By a table's full name. */
  properties = {};
  intercept = () => undefined;
  #inFlight = 0;

  constructor(estate) {
    this.estate = estate;
  }

  /** A workspace with no warehouse. */
  static async start(estate) {
    const rest = new FakeRest(estate);
    const server = await serveWorkspace((request, _, response) => rest.handle(request, response));
    const { warehouse_id: _, ...keys } = server.keys;

    rest.keys = { ...keys, token: 'dummy' };
    onFinished(() => server.close());

    return rest;
  }

  /** The names that a route has been asked about, in order. */
  asked(route) {
    return this.calls.filter((call) => call.route === route).map(({ name }) => name);
  }

  async handle(request, response) {
    const url = new URL(request.url, 'https://127.0.0.1');
    const call = toCall(url.pathname, Object.fromEntries(url.searchParams));

    this.calls.push(call);
    this.#inFlight += 1;
    this.mostInFlight = Math.max(this.mostInFlight, this.#inFlight);

    const { status = 200, body, headers } = (await this.intercept(call)) ?? this.#answer(call);

    this.#inFlight -= 1;
    response.writeHead(status, headers).end(JSON.stringify(body ?? {}, withoutEmpty));
  }

  #answer({ route, name, query }) {
    const isHidden = this.isBrowseOnly && query.include_browse !== 'true';
    const list = (member, entries) => paged(member, isHidden ? [] : entries, query);

    switch (route) {
      case 'catalogs':
        return list('catalogs', this.#catalogs());
      case 'schemas':
        return list('schemas', this.#schemas(name));
      case 'tables':
        return list(
          'tables',
          this.#tables(name).map((row) => this.#table(row, query)),
        );
      case 'table-summaries':
        return paged(
          'tables',
          this.#tables(name).map((row) => ({ full_name: nameOf(row), table_type: row.table_type })),
          query,
        );
      case 'connections':
        return paged('connections', this.estate.files.get('rest/connections.json') ?? [], query);
      case 'table':
        return isHidden
          ? FORBIDDEN
          : this.#ifTable(name, (row) => ({
              ...this.#table(row, query),
              table_constraints: this.#constraints(name),
            }));
      case 'catalog':
        return found(this.#catalogs().find((each) => each.name === name));
      case 'schema':
        return found(this.#schemas(name.split('.')[0]).find((each) => each.full_name === name));
      case 'effective-permissions':
        return paged('privilege_assignments', this.#effectiveGrants(name), query);
      case 'permissions':
        return paged('privilege_assignments', this.#grants(name), query);
      case 'table-lineage':
        return this.#ifTable(name, () => ({
          upstreams: this.#neighbours(name, 'target', 'source'),
          downstreams: this.#neighbours(name, 'source', 'target'),
        }));
      case 'column-lineage':
        return this.#ifTable(name, () => ({
          upstream_cols: this.#columnsBehind(name, query.column_name),
        }));
      case 'queries':
        return this.#history(query);
      case 'names':
        return this.#names(name, query);
      case 'Me':
        return { body: { userName: READER } };
      default:
        return NOT_FOUND;
    }
  }

  #names(name, { page_size, page_token, show_trashed }) {
    const { member } = Object.values(NAME_LISTS).find(({ list }) => list === name);
    const entries = (this.estate.files.get(`rest/${name}.json`) ?? []).filter(
      ({ lifecycle_state }) => lifecycle_state !== 'TRASHED' || show_trashed === 'true',
    );

    return paged(member, entries, { max_results: page_size, page_token });
  }

  #rows(relation) {
    return this.estate.rows.get(relation) ?? [];
  }

  #catalogs() {
    const foreign = this.estate.files.get('rest/catalogs.json') ?? [];
    const names = [
      ...this.#rows('catalogs').map((row) => row.catalog_name),
      ...this.#rows('tables').map((row) => row.table_catalog),
    ];

    return [...new Set(names)].map((name) => {
      const row = this.#rows('catalogs').find((each) => each.catalog_name === name) ?? {};

      return {
        name,
        ...this.#described(row, row.catalog_owner),
        ...foreign.find((each) => each.name === name),
      };
    });
  }

  #schemas(catalog) {
    const rows = this.#rows('schemata').filter((row) => row.catalog_name === catalog);
    const names = [
      ...rows.map((row) => row.schema_name),
      ...this.#tables(catalog).map((row) => row.table_schema),
      'information_schema',
    ];

    return [...new Set(names)].map((name) => {
      const row = rows.find((each) => each.schema_name === name) ?? {};

      return {
        name,
        catalog_name: catalog,
        full_name: `${catalog}.${name}`,
        ...this.#described(row, row.schema_owner),
      };
    });
  }

  #tables(parent) {
    return this.#rows('tables').filter((row) => nameOf(row).startsWith(`${parent}.`));
  }

  #ifTable(name, answer) {
    const row = this.#rows('tables').find((each) => nameOf(each) === name);

    return row ? { body: answer(row) } : NOT_FOUND;
  }

  #described(row, owner) {
    return {
      owner,
      comment: row.comment,
      created_at: row.created && Date.parse(row.created),
      created_by: row.created_by,
      updated_at: row.last_altered && Date.parse(row.last_altered),
      updated_by: row.last_altered_by,
      browse_only: this.isBrowseOnly,
    };
  }

  #table(row, { omit_columns }) {
    const name = nameOf(row);
    const own = (relation) => this.#rows(relation).filter((each) => nameOf(each) === name);

    const columns = own('columns').map((column) => ({
      name: column.column_name,
      type_text: column.full_data_type,
      position: column.ordinal_position,
      nullable: column.is_nullable !== 'NO',
      comment: column.comment,
      partition_index: column.partition_index,
    }));

    const beyondBrowsing = {
      storage_location: row.storage_path,
      view_definition: own('views')[0]?.view_definition,
      properties: this.properties[name],
    };

    return {
      name: row.table_name,
      catalog_name: row.table_catalog,
      schema_name: row.table_schema,
      full_name: name,
      table_type: row.table_type,
      data_source_format: row.data_source_format,
      ...this.#described(row, row.table_owner),
      ...(this.isBrowseOnly ? {} : beyondBrowsing),
      columns: omit_columns === 'true' ? [] : columns.toReversed(),
    };
  }

  #constraints(table) {
    const columnsOf = (constraint) =>
      this.#rows('key_column_usage').filter((row) => constraintOf(row) === constraint);

    return this.#rows('table_constraints')
      .filter((row) => nameOf(row) === table)
      .map((row) => {
        const columns = columnsOf(constraintOf(row));
        const key = {
          name: row.constraint_name,
          child_columns: columns.map((each) => each.column_name),
        };
        if (row.constraint_type === 'PRIMARY KEY') return { primary_key_constraint: key };

        const reference = this.#rows('referential_constraints').find(
          (each) => constraintOf(each) === constraintOf(row),
        );
        const parent = columnsOf(constraintOf(reference, 'unique_'));

        return {
          foreign_key_constraint: {
            ...key,
            parent_table: nameOf(parent[0]),
            parent_columns: columns.map(
              (each) => parent[each.position_in_unique_constraint - 1].column_name,
            ),
          },
        };
      });
  }

  #grants(name) {
    const level = ['catalog', 'schema', 'table'][name.split('.').length - 1];
    const securable = (row) =>
      level === 'table'
        ? nameOf(row)
        : [row.catalog_name, row.schema_name].filter(Boolean).join('.');

    const rows = this.#rows(`${level}_privileges`).filter(
      (row) =>
        securable(row) === name &&
        row.inherited_from === 'NONE' &&
        (!this.isBrowseOnly || row.grantee === READER),
    );

    return [...new Set(rows.map((row) => row.grantee))].map((principal) => ({
      principal,
      privileges: rows
        .filter((row) => row.grantee === principal)
        .map((row) => row.privilege_type.replaceAll(' ', '_')),
    }));
  }

  #effectiveGrants(name) {
    return name.split('.').flatMap((_, depth, parts) => {
      const holder = parts.slice(0, depth + 1).join('.');
      const origin = holder !== name && {
        inherited_from_type: depth === 0 ? 'CATALOG' : 'SCHEMA',
        inherited_from_name: holder,
      };

      return this.#grants(holder).map(({ principal, privileges }) => ({
        principal,
        privileges: privileges.map((privilege) => ({ privilege, ...origin })),
      }));
    });
  }

  #neighbours(table, side, other) {
    return this.#rows('table_lineage')
      .filter((row) => row[`${side}_table_full_name`] === table && row.direct_access !== false)
      .map((row) => {
        const lineage_timestamp = row.event_time.replace('T', ' ').replace('Z', '');
        const kind = row.entity_type?.toLowerCase().replace(/_v3$|^dbsql_/, '');
        const version = row.entity_type?.endsWith('_V3') ? 'V3' : '';

        return {
          tableInfo: row[`${other}_table_name`] && {
            catalog_name: row[`${other}_table_catalog`],
            schema_name: row[`${other}_table_schema`],
            name: row[`${other}_table_name`],
            table_type: row[`${other}_type`]?.replace(/^VIEW$/, 'PERSISTED_VIEW'),
            lineage_timestamp,
          },
          fileInfo: row[`${other}_path`] && { path: row[`${other}_path`], lineage_timestamp },
          [`${kind}${version}Infos`]: kind && [
            { workspace_id: 1, [`${kind}_id`]: row.entity_id, lineage_timestamp },
          ],
        };
      });
  }

  #columnsBehind(table, column) {
    return this.#rows('column_lineage')
      .filter(
        (row) =>
          row.target_table_full_name === table &&
          row.target_column_name === column &&
          row.source_table_name,
      )
      .map((row) => ({
        name: row.source_column_name,
        catalog_name: row.source_table_catalog,
        schema_name: row.source_table_schema,
        table_name: row.source_table_name,
      }));
  }

  /** A token carries the filter, which must not be sent again. */
  #history({ page_token, max_results = '100', ...filter }) {
    if (Number(max_results) >= 1000 || (page_token && Object.keys(filter).length > 0))
      return BAD_REQUEST;

    const [from, to, at] = page_token?.split('+').map(Number) ?? [
      Number(filter['filter_by.query_start_time_range.start_time_ms']),
      Number(filter['filter_by.query_start_time_range.end_time_ms']),
      0,
    ];

    const all = this.#rows('query_history')
      .map((row) => ({
        query_id: row.statement_id,
        query_text: row.statement_text,
        status: row.execution_status,
        statement_type: row.statement_type,
        query_start_time_ms: Date.parse(row.start_time),
        user_name: row.executed_by,
      }))
      .filter(({ query_start_time_ms: time }) => time >= from && time <= to)
      .sort((a, b) => b.query_start_time_ms - a.query_start_time_ms);

    const next = at + Math.min(Number(max_results), PAGE_SIZE);
    const has_next_page = next < all.length;

    return {
      body: {
        res: all.slice(at, next),
        has_next_page,
        next_page_token: has_next_page ? [from, to, next].join('+') : null,
      },
    };
  }
}

function toCall(path, query) {
  const [first, ...rest] = path.replace(`${UNITY}/`, '').split('/').map(decodeURIComponent);

  if (path in NAME_LISTS) return { route: 'names', name: NAME_LISTS[path].list, query };
  if (!path.startsWith(UNITY)) return { route: rest.at(-1), name: query.table_name, query };
  if (rest.length === 1) return { route: first.replace(/s$/, ''), name: rest[0], query };
  if (rest.length > 1) return { route: first, name: rest.at(-1), query };

  return {
    route: first,
    name: [query.catalog_name, query.schema_name].filter(Boolean).join('.'),
    query,
  };
}

function found(entry) {
  return entry ? { body: entry } : NOT_FOUND;
}

function paged(member, entries, { max_results, page_token = 'at+0' }) {
  if (max_results === undefined || !/^at\+\d+$/.test(page_token)) return BAD_REQUEST;

  const shuffled = entries.toReversed();
  const pages = Array.from({ length: Math.ceil(entries.length / PAGE_SIZE) }, (_, index) =>
    shuffled.slice(index * PAGE_SIZE, (index + 1) * PAGE_SIZE),
  );
  if (pages.length > 1) pages.splice(1, 0, []);

  const at = Number(page_token.slice(3));

  return {
    body: { [member]: pages[at], next_page_token: at + 1 < pages.length ? `at+${at + 1}` : null },
  };
}

function withoutEmpty(key, value) {
  const isEmpty = typeof value === 'object' && Object.keys(value ?? {}).length === 0;

  return isEmpty && key !== '' ? undefined : value;
}

function nameOf(row) {
  return `${row.table_catalog}.${row.table_schema}.${row.table_name}`;
}

function constraintOf(row, prefix = '') {
  return ['catalog', 'schema', 'name'].map((part) => row[`${prefix}constraint_${part}`]).join('.');
}
