// A made-up estate, the same every time, written as the CSV files of an export.
import { appendFileSync, closeSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';

const FULL_SIZE = {
  tables: 143_000,
  schemas: 1500,
  edges: 500_000,
  statements: 1_000_000,
  fingerprints: 20_000,
};

const DAY = 86_400_000;
const FIRST_HARVEST = Date.parse('2026-03-01T00:00:00Z');
const LINEAGE_DAYS = 90;
const USAGE_DAYS = 30;
const MAPPINGS_PER_EDGE = 4;
const USERS = 400;
const JOBS = 5000;

/** Six edges in ten are written every night. All 90 nights would be 20 GB, so the export has the last few. */
const NIGHTS_EXPORTED = 2;
const TYPES = ['string', 'string', 'bigint', 'int', 'double', 'date', 'timestamp', 'decimal(18,2)'];

export function scaled(share) {
  return Object.fromEntries(
    Object.entries(FULL_SIZE).map(([name, count]) => [name, Math.round(count * share)]),
  );
}

/**
 * With `isNextDay` it is the same estate a day later: one table in a hundred has gained a column,
 * one edge in a hundred is new, the nightly jobs have run again, and there is another day of
 * statements. Gives the first table's name.
 */
export function writeEstate(folder, size, { isNextDay = false, reshape = () => {} } = {}) {
  const tables = makeTables(size);
  const edges = makeEdges(size, tables, isNextDay);

  reshape({ tables, edges });

  if (isNextDay) {
    for (let index = 0; index < tables.length; index += 100) {
      tables[index].columns.push({ name: 'added_later', type: 'string' });
    }
  }

  mkdirSync(folder, { recursive: true });
  writeInventory(folder, tables);
  writeGovernance(folder, tables);
  writeJobs(folder);
  writeSizes(folder, tables, isNextDay);
  writeActivity(folder, edges, makeStatements(size, tables, edges, isNextDay), isNextDay);

  return fullName(tables[0]);
}

/**
 * Tags the first column of one table in a hundred. Every edge maps that column, so the values reach
 * nearly the whole estate. One user also joins another group. Gives that user.
 */
export function addSensitiveData(folder, size) {
  const header = 'catalog_name,schema_name,table_name,column_name,tag_name';
  const tags = csv(folder, 'column_tags', header);

  for (const [index, { catalog, schema, name, columns }] of makeTables(size).entries())
    if (index % 100 === 0) tags.add(catalog, schema, name, columns[0].name, 'pii');

  tags.close();
  appendFileSync(join(folder, 'group_membership.csv'), `readers_1,${userNamed(0)},user\n`);

  return userNamed(0);
}

/** The names at both ends of each edge of the first day. */
export function edgesOf(size) {
  return makeEdges(size, makeTables(size), false).map(({ source, target }) =>
    [source, target].map(fullName),
  );
}

/** Half of the tables exist in one catalog only. The others have a copy in dev, or in test too. */
function makeTables(size) {
  const random = seeded(1);
  const words = Array.from({ length: 1500 }, () => madeUpWord(random));
  const word = () => words[skewed(random, words.length)];
  const tables = new Map();

  while (tables.size < size.tables) {
    const schema = Math.floor(random() * Math.ceil(size.schemas / 3));
    const name = [word(), word(), word()].join('_');
    const names = new Set(Array.from({ length: 6 + random() * 29 }, () => `${word()}_${word()}`));
    const columns = [...names].map((column) => ({ name: column, type: pick(random, TYPES) }));

    for (const stage of ['prod', 'dev', 'test'].slice(0, pick(random, [1, 1, 2, 3]))) {
      const table = { catalog: `${stage}_${schema % 12}`, schema: `s${schema}`, name };
      if (tables.size < size.tables)
        tables.set(fullName(table), { ...table, columns: [...columns] });
    }
  }

  return [...tables.values()];
}

function makeEdges(size, tables, isNextDay) {
  const random = seeded(2);
  const edges = new Map();

  while (edges.size < size.edges * (isNextDay ? 1.01 : 1)) {
    const [from, to] = [random(), random()].map((share) => Math.floor(share * tables.length));
    const age = random() * LINEAGE_DAYS * DAY;
    const at = edges.size < size.edges ? FIRST_HARVEST - age : FIRST_HARVEST + (age % DAY);

    if (from !== to && !edges.has(`${from} ${to}`)) {
      const isNightly = edges.size < size.edges && edges.size % 10 < 6;

      edges.set(`${from} ${to}`, { source: tables[from], target: tables[to], at, isNightly });
    }
  }

  return [...edges.values()];
}

/** Two shapes in five write an edge and leave lineage. The others only read, and must be parsed. */
function* makeStatements(size, tables, edges, isNextDay) {
  const random = seeded(3);
  const perDay = size.statements / USAGE_DAYS;

  const shapes = Array.from({ length: size.fingerprints }, (_, index) => {
    const edge = index % 5 < 2 ? edges[index] : undefined;
    const source = edge?.source ?? pick(random, tables);
    const [first, ...others] = source.columns.slice(0, 5).map(({ name }) => name);
    const query = `SELECT ${others.join(', ')}, ${first} AS shape_${index} FROM ${fullName(source)}`;
    const insert = edge ? `INSERT INTO ${fullName(edge.target)} ` : '';

    return { edge, text: `${insert}${query} WHERE ${first} > ` };
  });

  for (let id = 0; id < size.statements + (isNextDay ? perDay : 0); id += 1) {
    // Every shape runs once. After that, a few run all the time and most seldom.
    const index = id < shapes.length ? id : skewed(random, shapes.length);
    const { edge, text } = shapes[index];

    yield {
      id: `statement-${id}`,
      sql: text + Math.floor(random() * 100_000),
      at: FIRST_HARVEST + (id / perDay - USAGE_DAYS) * DAY,
      user: userNamed(index + skewed(random, 8)),
      edge,
    };
  }
}

function writeInventory(folder, tables) {
  const name = 'table_catalog,table_schema,table_name';
  const listed = csv(folder, 'tables', `${name},table_type,table_owner,data_source_format,created`);
  const described = csv(folder, 'columns', `${name},column_name,ordinal_position,full_data_type`);

  for (const [index, { catalog, schema, name, columns }] of tables.entries()) {
    const created = iso(FIRST_HARVEST - (LINEAGE_DAYS + (index % 700)) * DAY);

    listed.add(catalog, schema, name, 'MANAGED', `team_${catalog}`, 'DELTA', created);

    for (const [position, column] of columns.entries()) {
      described.add(catalog, schema, name, column.name, position, `"${column.type}"`);
    }
  }

  listed.close();
  described.close();
}

/** Each catalog has a team, each schema its readers, and one table in ten a reader of its own. */
function writeGovernance(folder, tables) {
  const grant = 'grantee,privilege_type';
  const onCatalogs = csv(folder, 'catalog_privileges', `catalog_name,${grant}`);
  const onSchemas = csv(folder, 'schema_privileges', `catalog_name,schema_name,${grant}`);
  const onTables = csv(
    folder,
    'table_privileges',
    `table_catalog,table_schema,table_name,${grant}`,
  );
  const members = csv(folder, 'group_membership', 'group_name,member_email,member_type');

  const catalogs = [...new Set(tables.map(({ catalog }) => catalog))];
  const schemas = [...new Set(tables.map(({ catalog, schema }) => `${catalog},${schema}`))];

  for (const catalog of catalogs) {
    onCatalogs.add(catalog, 'account users', 'USE CATALOG');
    onCatalogs.add(catalog, `team_${catalog}`, 'ALL PRIVILEGES');
  }

  for (const [index, schema] of schemas.entries()) {
    for (const privilege of ['USE SCHEMA', 'SELECT'])
      onSchemas.add(schema, `readers_${index % 40}`, privilege);
  }

  for (let index = 0; index < tables.length; index += 10) {
    const { catalog, schema, name } = tables[index];

    onTables.add(catalog, schema, name, userNamed(index / 10), 'SELECT');
  }

  for (let user = 0; user < USERS; user += 1) {
    members.add(`team_${catalogs[user % catalogs.length]}`, userNamed(user), 'user');
    members.add(`readers_${user % 40}`, userNamed(user), 'user');
  }

  for (const file of [onCatalogs, onSchemas, onTables, members]) file.close();
}

function writeJobs(folder) {
  const jobs = csv(folder, 'jobs', 'job_id,name,run_as_user_name,change_time');

  for (let job = 0; job < JOBS; job += 1)
    jobs.add(job, `load_${job}`, userNamed(job), iso(FIRST_HARVEST - LINEAGE_DAYS * DAY));

  jobs.close();
}

/** One table in a hundred has grown by the next day. */
function writeSizes(folder, tables, isNextDay) {
  const random = seeded(4);
  const day = iso(FIRST_HARVEST - (isNextDay ? 0 : DAY)).slice(0, 10);
  const header = 'snapshot_date,catalog_name,schema_name,table_name,active_bytes';
  const sizes = csv(folder, 'table_metrics_history', header);

  for (const [index, { catalog, schema, name }] of tables.entries()) {
    const growth = isNextDay && index % 100 === 0 ? 1.1 : 1;

    sizes.add(day, catalog, schema, name, Math.round(10 ** (4 + 7 * random()) * growth));
  }

  sizes.close();
}

function writeActivity(folder, edges, statements, isNextDay) {
  const ends = 'source_table_full_name,target_table_full_name,event_time';
  const events = csv(folder, 'table_lineage', `${ends},entity_type,entity_id,statement_id`);
  const mappings = csv(
    folder,
    'column_lineage',
    `${ends},entity_type,entity_id,source_column_name,target_column_name`,
  );
  const history = csv(
    folder,
    'query_history',
    'statement_id,start_time,executed_by,statement_type,statement_text',
  );

  const cellsOf = ({ source, target }, at) => [fullName(source), fullName(target), iso(at)];

  const nights = Array.from(
    { length: NIGHTS_EXPORTED + (isNextDay ? 1 : 0) },
    (_, night) => FIRST_HARVEST + (night - NIGHTS_EXPORTED) * DAY,
  );

  for (const [index, edge] of edges.entries()) {
    const job = index % JOBS;
    const times = [edge.at, ...(edge.isNightly ? nights.map((night) => night + job * 1000) : [])];

    for (const cells of times.map((at) => [...cellsOf(edge, at), 'JOB', job])) {
      events.add(...cells, '');

      for (let position = 0; position < MAPPINGS_PER_EDGE; position += 1) {
        mappings.add(
          ...cells,
          edge.source.columns[position].name,
          edge.target.columns[position].name,
        );
      }
    }
  }

  for (const { id, sql, at, user, edge } of statements) {
    history.add(id, iso(at), user, edge ? 'INSERT' : 'SELECT', `"${sql}"`);
    if (edge) events.add(...cellsOf(edge, at), 'DBSQL_QUERY', 'editor', id);
  }

  for (const file of [events, mappings, history]) file.close();
}

function csv(folder, relation, header) {
  const file = openSync(join(folder, `${relation}.csv`), 'w');
  let lines = [header];

  const flush = () => {
    writeSync(file, lines.map((line) => `${line}\n`).join(''));
    lines = [];
  };

  return {
    add(...cells) {
      if (lines.push(cells.join(',')) >= 10_000) flush();
    },
    close() {
      flush();
      closeSync(file);
    },
  };
}

function fullName({ catalog, schema, name }) {
  return `${catalog}.${schema}.${name}`;
}

function userNamed(number) {
  return `user${number % USERS}@example.com`;
}

function iso(time) {
  return new Date(time).toISOString();
}

function madeUpWord(random) {
  const syllable = () => pick(random, 'bcdfghklmnprstvz') + pick(random, 'aeiou');

  return Array.from({ length: 3 + random() * 2 }, syllable).join('');
}

/** The first tenth gets nearly half of the draws. */
function skewed(random, count) {
  return Math.floor(random() ** 3 * count);
}

function pick(random, items) {
  return items[Math.floor(random() * items.length)];
}

/** Numbers from 0 up to 1, by Marsaglia's xorshift. */
function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b1);

  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;

    return (state >>> 0) / 2 ** 32;
  };
}
