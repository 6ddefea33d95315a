// An invented container line and port operator, written as an export of system tables.
// Usage: node make-shipping-line.mjs OUTDIR      (the truth goes to OUTDIR.truth.json)
//
// Every time below is a number of days before TODAY. Lineage and query history reach back
// WINDOW_DAYS, so anything that happened earlier leaves no record there.

import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const TODAY = Date.UTC(2026, 11, 21);
const WINDOW_DAYS = 90;
const HOUR_MS = 3_600_000;
const MEGABYTE = 1_000_000;
const ACCOUNT = 'shipping-line-account';
const WORKSPACE = '4100200300';
const SERVICE_USER = 'scheduler@example.com';
const SNAPSHOT_DAYS = [29, 15, 8, 2, 1];

const HEADERS = {
  catalogs: 'catalog_name catalog_owner comment',
  schemata: 'catalog_name schema_name schema_owner comment',
  tables: `table_catalog table_schema table_name table_type table_owner comment created
    created_by last_altered last_altered_by data_source_format storage_path`,
  columns: `table_catalog table_schema table_name column_name ordinal_position is_nullable
    full_data_type data_type`,
  views: 'table_catalog table_schema table_name view_definition',
  catalog_privileges: 'catalog_name grantee privilege_type inherited_from',
  schema_privileges: 'catalog_name schema_name grantee privilege_type inherited_from',
  table_privileges: 'table_catalog table_schema table_name grantee privilege_type inherited_from',
  catalog_tags: 'catalog_name tag_name tag_value',
  schema_tags: 'catalog_name schema_name tag_name tag_value',
  table_tags: 'catalog_name schema_name table_name tag_name tag_value',
  column_tags: 'catalog_name schema_name table_name column_name tag_name tag_value',
  table_constraints: `constraint_catalog constraint_schema constraint_name table_catalog
    table_schema table_name constraint_type`,
  key_column_usage: `constraint_catalog constraint_schema constraint_name column_name
    table_catalog table_schema table_name ordinal_position position_in_unique_constraint`,
  referential_constraints: `constraint_catalog constraint_schema constraint_name
    unique_constraint_catalog unique_constraint_schema unique_constraint_name`,
  table_lineage: `source_table_full_name source_path source_type target_table_full_name
    target_path target_type event_time event_date direct_access entity_type entity_id
    workspace_id statement_id created_by`,
  column_lineage: `source_table_full_name source_type target_table_full_name target_type
    event_time event_date direct_access source_column_name target_column_name entity_type
    entity_id statement_id`,
  query_history: `workspace_id statement_id statement_text start_time statement_type
    execution_status executed_by`,
  group_membership: 'group_name member_email member_display member_type',
  table_metrics_history: `snapshot_date account_id metastore_id table_id catalog_name
    schema_name table_name table_type clone_details table_owner active_bytes active_files
    table_creation_time table_dropped_time predictive_optimization_enabled
    record_generation_time total_bytes total_files vacuumable_bytes vacuumable_files
    time_travel_bytes time_travel_files metric_type`,
  jobs: `account_id workspace_id job_id name creator_id tags run_as change_time delete_time
    description trigger trigger_type run_as_user_name creator_user_name paused timeout_seconds
    health_rules deployment create_time triggers`,
  table_share_usage: `catalog_name schema_name table_name share_name partition_spec cdf_enabled
    start_version shared_as_schema shared_as_table comment`,
};

// ---------------------------------------------------------------------------------------------
// Small helpers

const words = (text) => text.trim().split(/\s+/);
const digest = (text) => createHash('sha256').update(text).digest('hex');
const numberFor = (text, limit) => parseInt(digest(text).slice(0, 10), 16) % limit;
const uuidFor = (text) =>
  digest(text).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
const timeAt = (day, hour) =>
  `${new Date(TODAY + Math.round((hour - day * 24) * HOUR_MS)).toISOString().slice(0, 19)}Z`;
const dateAt = (day) => timeAt(day, 0).slice(0, 10);
const inWindow = (day) => day < WINDOW_DAYS;
const lastPart = (name) => name.split('.').at(-1);
const backquoted = (name) => name.replace(/[^.]+/g, '`$&`');
const analystFor = (text) => `analyst-${1 + numberFor(text, 12)}@example.com`;

/** Days at a fixed interval, from the newest back to the oldest. */
function every(interval, newest = 0, oldest = WINDOW_DAYS - 1) {
  const days = [];
  for (let day = newest; day <= oldest; day += interval) days.push(day);
  return days;
}

const TYPE_BY_ENDING = [
  [/_id$/, 'bigint'],
  [/_ts$/, 'timestamp'],
  [/_on$/, 'date'],
  [/_flag$/, 'boolean'],
  [/_(usd|eur|dkk)$/, 'decimal(14,2)'],
  [/_(kg|tonnes|m|nm|knots|pct|celsius|kwh|bar|deg)$/, 'double'],
  [/_(teu|days|hours|minutes|seq|total|year)$/, 'int'],
];

/** Reads "name name:type ...". A column without a type takes it from its ending. */
function parseColumns(spec) {
  return words(spec).map((word) => {
    const [name, type] = word.split(':');
    const implied = TYPE_BY_ENDING.find(([ending]) => ending.test(name))?.[1];
    return { name, type: type ?? implied ?? 'string' };
  });
}

// ---------------------------------------------------------------------------------------------
// Recording tables and what happens to them

const tables = new Map();
const comments = new Map();
const jobs = new Map();
const rows = Object.fromEntries(Object.keys(HEADERS).map((file) => [file, []]));

function table(name) {
  if (!tables.has(name)) throw new Error(`no such table: ${name}`);
  return tables.get(name);
}

const columnNames = (name) => table(name).columns.map((column) => column.name);
const lineageType = (name) => (table(name).definition ? 'VIEW' : 'TABLE');

/** `growth` is the share of today's bytes that arrived after the table was made. */
function addTable(name, columns, details = {}) {
  if (tables.has(name)) throw new Error(`made twice: ${name}`);
  tables.set(name, {
    id: uuidFor(name),
    columns: typeof columns === 'string' ? parseColumns(columns) : [...columns],
    type: 'MANAGED',
    owner: 'data-platform',
    made: 900 + numberFor(name, 400),
    madeHour: 0.5,
    bytes: (300 + numberFor(`size ${name}`, 60_000)) * MEGABYTE + numberFor(name, MEGABYTE),
    growth: 0,
    cls: 'original',
    keeper: null,
    why: 'the only table with these rows',
    wasRead: false,
    ...details,
  });
  return name;
}

function addView(name, source, picked = columnNames(source), details = {}) {
  const columns = table(source).columns.filter((column) => picked.includes(column.name));
  return addTable(name, columns, {
    type: 'VIEW',
    base: source,
    definition: `SELECT ${picked.join(', ')} FROM ${source}`,
    made: Math.min(200, table(source).made - 1),
    cls: 'pipeline',
    why: 'a view holds no rows',
    ...details,
  });
}

function bytesAt(name, day) {
  const { base, bytes, growth, made } = table(name);
  if (base) return bytesAt(base, day);
  return Math.round(bytes * (1 - (growth * day) / Math.max(made, 1)));
}

function job(name, details = {}) {
  const id = String(100_000_000 + numberFor(name, 899_999_999));
  jobs.set(name, { id, ...jobs.get(name), ...details });
  return { type: 'JOB', id, user: SERVICE_USER };
}

const pipeline = (name) => ({ type: 'PIPELINE', id: uuidFor(name), user: SERVICE_USER });
const person = (user) => ({ type: '', id: '', user });
const notebook = (name, user) => ({ type: 'NOTEBOOK', id: String(numberFor(name, 1e12)), user });
const dashboard = (name) => ({
  type: 'DASHBOARD_V3',
  id: digest(name).slice(0, 32),
  user: analystFor(name),
});

function recordStatement(sql, type, { day, hour, actor }) {
  if (!sql || !inWindow(day)) return '';
  const id = uuidFor(`statement ${rows.query_history.length}`);
  rows.query_history.push([WORKSPACE, id, sql, timeAt(day, hour), type, 'FINISHED', actor.user]);
  return id;
}

/** One lineage event. The source is a table, a storage path or nothing; no target is a read. */
function recordLineage(source, target, event, columnPairs = [], direct = true) {
  const { day, hour, actor, statementId } = event;
  if (!inWindow(day)) return;
  const isPath = source.includes('://');
  const sourceType = isPath ? 'PATH' : source && lineageType(source);
  const targetType = target && 'TABLE';
  const shared = [timeAt(day, hour), dateAt(day), direct];
  rows.table_lineage.push([
    isPath ? '' : source,
    isPath ? source : '',
    sourceType,
    target,
    '',
    targetType,
    ...shared,
    actor.type,
    actor.id,
    WORKSPACE,
    statementId,
    actor.user,
  ]);
  for (const [from, to] of columnPairs) {
    rows.column_lineage.push([
      source,
      sourceType,
      target,
      targetType,
      ...shared,
      from,
      to,
      actor.type,
      actor.id,
      statementId,
    ]);
  }
  const base = tables.get(source)?.base;
  if (base) recordLineage(base, target, event, columnPairs, false);
}

function markRead(name) {
  table(name).wasRead = true;
  if (table(name).base) markRead(table(name).base);
}

function sameNamedColumns(source, target) {
  if (!tables.has(source)) return [];
  const available = columnNames(source);
  const common = columnNames(target).filter((name) => available.includes(name));
  return common.map((name) => [name, name]);
}

function write(target, options) {
  const { from = '', days, actor, sql, type = 'INSERT', hour = 2, isCopying = false } = options;
  const pairs = options.pairs ?? sameNamedColumns(from, target);
  for (const day of days.filter(inWindow)) {
    const event = { day, hour, actor };
    const statementId = recordStatement(sql, type, event);
    recordLineage(from, target, { ...event, statementId }, pairs);
    if (tables.has(from) && !isCopying) markRead(from);
  }
}

/** `trace` says where the read shows: in 'both' records, or only 'lineage' or 'history'. */
function read(name, days, actor, { sql, trace = 'both' } = {}) {
  const used = columnNames(name).slice(0, 3);
  const text = trace === 'lineage' ? '' : (sql ?? `SELECT ${used.join(', ')} FROM ${name}`);
  for (const day of days.filter(inWindow)) {
    const event = { day, hour: 15 + numberFor(name, 120) / 60, actor };
    const statementId = recordStatement(text, 'SELECT', event);
    const pairs = used.map((column) => [column, '']);
    if (trace !== 'history') recordLineage(name, '', { ...event, statementId }, pairs);
    markRead(name);
  }
}

function feed(name, days, actor, folder = name.replaceAll('.', '/')) {
  write(name, { from: `s3://line-inbound/${folder}`, days, actor, hour: 1 });
}

function showOnDashboards(name, count, oldest = WINDOW_DAYS - 1) {
  for (let index = 0; index < count; index += 1) {
    read(name, every(4 + index, 1 + index, oldest), dashboard(`${name} ${index}`));
  }
}

function changeByHand(name, day, sql) {
  const actor = person(table(name).owner.includes('@') ? table(name).owner : analystFor(name));
  write(name, { days: [day], actor, sql, type: words(sql)[0], hour: 13 });
}

function tag(object, key, value) {
  const parts = object.split('.');
  const level = ['catalog', 'schema', 'table', 'column'][parts.length - 1];
  rows[`${level}_tags`].push([...parts, key, value]);
}

function addForeignKey(child, parent, column) {
  const constraint = (name, suffix, kind, position) => {
    const [catalog, schema, bare] = name.split('.');
    const key = [catalog, schema, `${bare}_${suffix}`];
    rows.table_constraints.push([...key, catalog, schema, bare, kind]);
    rows.key_column_usage.push([...key, column, catalog, schema, bare, 1, position]);
    return key;
  };
  const primary = constraint(parent, 'pk', 'PRIMARY KEY', '');
  rows.referential_constraints.push([...constraint(child, 'fk', 'FOREIGN KEY', 1), ...primary]);
}

// ---------------------------------------------------------------------------------------------
// Making copies

/** The ways in which people here copy a table. A notebook leaves lineage but no statement. */
const COPY_SQL = {
  select: (to, from, list) => `CREATE TABLE ${to} AS SELECT ${list} FROM ${from}`,
  replace: (to, from, list) =>
    `-- eget brug\ncreate or replace table ${to}\nusing delta as\nselect ${list}\nfrom ${from}`,
  quoted: (to, from, list) =>
    `CREATE TABLE IF NOT EXISTS ${backquoted(to)} AS (SELECT ${list} FROM ${backquoted(from)} t)`,
  relative: (to, from, list) =>
    `CREATE TABLE ${to} AS SELECT ${list} FROM ${from.slice(from.indexOf('.') + 1)}`,
  cte: (to, from, list) =>
    `CREATE TABLE ${to} AS WITH src AS (SELECT ${list} FROM ${from}) SELECT * FROM src`,
  insert: (to, from, list) => `INSERT INTO ${to} SELECT ${list} FROM ${from}`,
  external: (to, from, list) =>
    `CREATE TABLE ${to} LOCATION '${table(to).path}' AS SELECT ${list} FROM ${from}`,
  deep: (to, from) => `CREATE TABLE ${to} DEEP CLONE ${from}`,
  clone: (to, from) => `CREATE OR REPLACE TABLE ${to} CLONE ${from}`,
  shallow: (to, from) => `CREATE TABLE ${to} SHALLOW CLONE ${from}`,
  notebook: () => '',
};
const CLONE_TYPES = { deep: 'DEEP', clone: 'DEEP', shallow: 'SHALLOW' };

function keeperOf(name) {
  const { base, cls, keeper } = table(name);
  if (base) return keeperOf(base);
  return cls === 'copy' || cls === 'keep' ? keeper : name;
}

/** `pick` lists the columns taken, each as "name" or "name>new_name". The default is all. */
function copy(name, source, made, method, { pick, where, ...details } = {}) {
  const sourceColumns = table(source).columns;
  const pairs = (pick ? words(pick) : columnNames(source)).map((word) => {
    const [from, to = from] = word.split('>');
    return [from, to];
  });
  const columns = pairs.map(([from, to]) => ({
    name: to,
    type: sourceColumns.find((column) => column.name === from).type,
  }));
  const [catalog, schema] = name.split('.');
  const owner = catalog === 'workbench' ? `${schema}@example.com` : analystFor(name);
  const cloneType = CLONE_TYPES[method];
  const share = cloneType ? 1 : (0.994 * columns.length) / sourceColumns.length;
  addTable(name, columns, {
    type: method === 'shallow' ? 'MANAGED_SHALLOW_CLONE' : 'MANAGED',
    owner,
    made,
    madeHour: 9,
    bytes: Math.round(bytesAt(source, made) * share),
    clone: cloneType && { parent_id: table(source).id, type: cloneType },
    cls: 'copy',
    keeper: keeperOf(source),
    why: `copied once from ${source} (${method})`,
    ...details,
  });

  const inEditor = method !== 'notebook' && numberFor(name, 2) === 0;
  const actor = inEditor ? person(owner) : notebook(name, owner);
  if (method === 'insert') {
    const definition = columns.map((column) => `${column.name} ${column.type}`).join(', ');
    const event = { day: made, hour: 9, actor };
    recordStatement(`CREATE TABLE ${name} (${definition})`, 'CREATE', event);
  }
  const picked = pairs.map(([from, to]) => (from === to ? from : `${from} AS ${to}`));
  const statement = COPY_SQL[method](name, source, pick ? picked.join(', ') : '*');
  write(name, {
    from: source,
    days: [made],
    hour: method === 'insert' ? 9.05 : 9,
    actor,
    sql: where ? `${statement} WHERE ${where}` : statement,
    type: method === 'insert' ? 'INSERT' : 'CREATE',
    pairs: cloneType ? [] : pairs,
    isCopying: true,
  });
  return name;
}

const keep = (name, source, made, method, why, details = {}) =>
  copy(name, source, made, method, { cls: 'keep', why, ...details });

// ---------------------------------------------------------------------------------------------
// The working company

const CORE_TABLES = {
  'liner.bookings': `booking_id shipper_id voyage_id load_port discharge_port booked_teu
    commodity_code freight_usd booked_ts rolled_flag`,
  'liner.bills_of_lading': `bl_number booking_id consignee notify_party issue_place issued_on
    release_kind gross_kg`,
  'liner.shippers': `shipper_id legal_name eori_number home_country credit_limit_usd key_desk
    contact_email onboarded_on`,
  'liner.quotations': `quote_id shipper_id lane_code box_type offered_usd valid_until_on
    won_flag sales_desk`,
  'liner.service_contracts': `contract_id shipper_id minimum_teu free_days starts_on ends_on
    filing_reference`,
  'liner.demurrage': `charge_id box_number overdue_days daily_usd waived_flag billed_on
    dispute_state`,
  'liner.cargo_claims': `claim_id bl_number damage_kind claimed_usd settled_usd surveyor
    lodged_on`,
  'liner.dangerous_goods': `declaration_id booking_id un_number imdg_class packing_group
    flashpoint_celsius net_kg`,
  'network.voyages': `voyage_id imo_number service_loop heading departed_ts arrived_ts
    distance_nm blanked_flag`,
  'network.port_calls': `call_id voyage_id locode berth_code eta_ts ata_ts atd_ts pilot_flag
    delay_reason`,
  'network.stowage_plans': `plan_id call_id bay_seq row_seq tier_seq box_number verified_kg
    restow_flag`,
  'network.transshipments': `relay_id box_number hub_locode inbound_voyage outbound_voyage
    dwell_hours missed_flag`,
  'network.canal_transits': `transit_id voyage_id canal_name convoy_slot toll_usd waiting_hours
    entered_ts`,
  'network.slot_swaps': `swap_id partner_line service_loop given_teu taken_teu slot_usd
    agreed_on`,
  'equipment.containers': `box_number iso_type tare_kg payload_kg built_year lessor
    csc_expiry_on reefer_flag`,
  'equipment.box_moves': `move_id box_number move_code facility laden_flag haulier moved_ts
    seal_number`,
  'equipment.repairs': `repair_id box_number depot_code component labour_hours parts_usd
    approved_on`,
  'equipment.leases': `lease_id lessor iso_type per_diem_usd on_hire_on off_hire_on
    redelivery_zone`,
  'equipment.empty_stock': `depot_code iso_type sound_total damaged_total target_total
    tallied_on`,
  'fleet.bunker_deliveries': `delivery_id imo_number fuel_grade lifted_tonnes sulphur_pct
    tonne_usd barge delivered_ts`,
  'fleet.emissions': `report_id voyage_id co2_tonnes methane_kg ets_share_pct cii_band
    verifier`,
  'fleet.crew_rotations': `rotation_id seafarer_id imo_number rank_code joined_on relieved_on
    manning_agent`,
  'fleet.charters': `charter_id imo_number shipowner hire_usd laycan_on redelivery_on broker`,
  'fleet.inspections': `inspection_id imo_number authority deficiency_total detained_flag
    boarded_on`,
  'finance.freight_invoices': `invoice_id bl_number payer_id billed_usd billing_currency
    raised_on paid_on dunning_level`,
  'finance.disbursements': `account_id call_id port_agent pilotage_eur towage_eur dues_eur
    closed_on`,
  'finance.journal': `line_id company_code ledger_account debit_dkk credit_dkk posted_on
    voucher`,
  'finance.fuel_hedges': `hedge_id counterparty instrument hedged_tonnes strike_usd matures_on`,
};

const REFERENCE_TABLES = {
  locations: 'locode place_name country subdivision latitude_deg longitude_deg seaport_flag',
  commodities: 'hs_code chapter goods_description dual_use_flag stowage_factor:double',
  sea_distances: 'from_locode to_locode routing passage_nm eca_nm piracy_zone_flag',
  ship_particulars: 'imo_number ship_name flag_state nominal_teu length_m beam_m yard',
  tide_tables: 'station tide_ts height_m tide_kind chart_datum spring_flag',
  berth_limits: 'berth_code quay_m draught_m air_draught_m bollard_tonnes shore_power_flag',
  holidays: 'country holiday_on holiday_name port_closed_flag overtime_pct',
  charge_codes: 'charge_code charge_label charge_basis taxable_flag revenue_group',
};

const OFFICE_TABLES = {
  'kontor_dk.drift.toldangivelser':
    'angivelse_id varekode afsender toldvaerdi_dkk angivet:date status',
  'kontor_dk.drift.vognmaend': 'vognmand_id firmanavn cvr_nummer hjemby antal_biler:int',
  'kontor_dk.salg.kundeaftaler': 'aftale_id kunde rute rabat_pct gyldig_til:date saelger',
  'buero_de.hinterland.bahntransporte':
    'zug_id abgangsbahnhof zielbahnhof wagenzahl:int abfahrt:timestamp traktion',
  'buero_de.hinterland.binnenschiffe':
    'fahrt_id schiffsname pegel_m ladung_teu ladehafen kleinwasserzuschlag_eur',
  'buero_de.vertrieb.frachtraten': 'rate_id relation containertyp betrag_eur gueltig_ab:date kunde',
  'oficina_es.muelle.estibadores': 'estibador_id cuadrilla turno especialidad jornal_eur alta:date',
  'oficina_es.muelle.atraques': 'atraque_id buque muelle calado_m llegada:timestamp practico',
  'oficina_es.ventas.facturas': 'factura_id cliente nif base_eur iva_eur emitida:date',
  'bureau_fr.douane.manifestes': 'manifeste_id navire escale colis:int poids_kg depose:date',
  'bureau_fr.douane.entrepots': 'entrepot_id commune regime surface:double agrement exploitant',
  'bureau_fr.ventes.devis': 'devis_id chargeur trajet montant_eur echeance:date commercial',
  'toimisto_fi.satama.jaanmurto': 'avustus_id alus murtaja jaaluokka alkoi:timestamp matka_nm',
  'toimisto_fi.satama.lastit': 'lasti_id tavaralaji laivaaja paino_kg lastattu:date laituri',
  'toimisto_fi.myynti.asiakkaat': 'asiakas_id nimi y_tunnus kotipaikka luottoraja_eur myyja',
};

const TERMINAL_TABLES = {
  gate_passes: 'pass_id truck_plate box_number lane direction passed_ts turn_minutes',
  crane_lifts: 'lift_id crane box_number hatch lifted_ts cycle_minutes twin_flag',
  yard_slots: 'block stack_seq height_seq box_number grounded_ts customs_stop_flag',
  berth_windows: 'window_id quay ship_name opens_ts closes_ts planned_total',
  shifts: 'shift_id gang foreman begins_ts worked_hours idle_minutes',
  reefer_plugs: 'plug_id rack box_number drawn_kwh plugged_ts unplugged_ts',
  weighbridge: 'ticket_id scale box_number measured_kg declared_kg weighed_ts',
  incidents: 'incident_id yard_area severity lost_hours narrative happened_ts',
};

const SHIP_TABLES = {
  noon_reports: 'noon_ts latitude_deg longitude_deg speed_knots burned_tonnes sea_state',
  engine_log: 'logged_ts cylinder exhaust_celsius scavenge_bar load_pct alarm_code',
  ballast_log: 'tank operation water_tonnes salinity_pct treated_flag pumped_ts',
  stores: 'part_number locker aboard_total minimum_total maker checked_on',
};

const AGENCY_TABLES = {
  local_charges: 'fee_id bl_number fee_kind fee_eur collected_on cashier',
  release_orders: 'order_id box_number pin_code collector released_ts expires_on',
  customer_visits: 'visit_id shipper_id representative purpose visited_on follow_up_flag',
};

const core = (name) => `ocean.${name}`;

function addLiveTable(name, columns, details = {}) {
  addTable(name, columns, { growth: 0.6, ...details });
  feed(name, every(1), job(`load ${name}`));
  showOnDashboards(name, 1 + numberFor(name, 2));
  return name;
}

function buildCore() {
  Object.entries(CORE_TABLES).forEach(([shortName, spec], index) => {
    const [subject, bare] = shortName.split('.');
    const stage = { cls: 'pipeline', why: 'a stage that is written every day', growth: 0.6 };
    const name = addTable(core(shortName), spec, stage);
    const inbound = addTable(`inbound.${subject}.${bare}`, index % 3 ? `${spec} batch_id` : spec, {
      ...stage,
      made: table(name).made + 2,
      bytes: Math.round(table(name).bytes * (index % 3 ? 1.3 : 1.01)),
    });
    feed(inbound, every(1), pipeline(`receive ${subject}`));
    const [key] = columnNames(name);
    const merge =
      `MERGE INTO ${name} t USING ${inbound} s ON t.${key} = s.${key} ` +
      'WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *';
    write(name, {
      from: inbound,
      days: every(1),
      actor: job(`refine ${subject}`),
      sql: index % 4 ? merge : '',
      type: 'MERGE',
    });
    showOnDashboards(name, 2 + (index % 3));
  });
  for (const [bare, spec] of Object.entries(REFERENCE_TABLES)) {
    const bytes = (20 + numberFor(bare, 900)) * MEGABYTE + numberFor(bare, MEGABYTE);
    showOnDashboards(addTable(core(`reference.${bare}`), spec, { bytes }), 2);
  }
  for (const [name, spec] of Object.entries(OFFICE_TABLES)) addLiveTable(name, spec);
  tag(core('liner.bookings'), 'system.certification_status', 'certified');
  tag(core('finance.journal'), 'retention', '10 years');
  tag(core('liner.shippers.contact_email'), 'pii', 'email');
}

function buildReports() {
  const summaries = [
    ['lane_volumes', 'liner.bookings', 'load_port', 'booked_teu', every(1)],
    ['fuel_by_grade', 'fleet.bunker_deliveries', 'fuel_grade', 'lifted_tonnes', every(1)],
    ['hub_dwell', 'network.transshipments', 'hub_locode', 'dwell_hours', every(7, 1)],
    ['depot_spend', 'equipment.repairs', 'depot_code', 'parts_usd', every(7, 3)],
    ['agent_dues', 'finance.disbursements', 'port_agent', 'dues_eur', [20, 50, 81]],
    ['claims_by_kind', 'liner.cargo_claims', 'damage_kind', 'claimed_usd', [58]],
    ['tolls_by_canal', 'network.canal_transits', 'canal_name', 'toll_usd', [44]],
  ];
  for (const [bare, source, group, measure, days] of summaries) {
    const recurs = days.length > 1;
    const name = addTable(`bridge.reports.${bare}`, `${group} ${measure}`, {
      made: recurs ? 420 : days[0],
      madeHour: 4,
      bytes: 40_000 + numberFor(bare, 900_000),
      cls: recurs ? 'pipeline' : 'original',
      why: 'an aggregate, though its column names are all found in its source',
    });
    const sql =
      `CREATE OR REPLACE TABLE ${name} AS SELECT ${group}, ` +
      `sum(${measure}) AS ${measure} FROM ${core(source)} GROUP BY ${group}`;
    const actor = recurs ? job(`summarise ${bare}`) : person(analystFor(bare));
    write(name, { from: core(source), days, actor, sql, type: 'REPLACE', hour: 4 });
    if (days.length > 3) showOnDashboards(name, 2);
  }
  for (const source of ['network.voyages', 'equipment.containers', 'reference.locations']) {
    showOnDashboards(addView(`bridge.published.${lastPart(source)}`, core(source)), 6);
  }
  addView('bridge.published.charters_copy', core('fleet.charters'));
}

function buildEnvironments() {
  const mirrored = Object.keys(CORE_TABLES).filter((name) => /^(liner|network)\./.test(name));
  for (const [catalog, share] of [
    ['ocean_abnahme', 0.97],
    ['ocean_bac_a_sable', 0.02],
  ]) {
    mirrored.forEach((shortName, index) => {
      const name = addTable(`${catalog}.${shortName}`, CORE_TABLES[shortName], {
        made: 510,
        bytes: Math.round(table(core(shortName)).bytes * share),
        cls: 'environment',
        why: 'one of a deployed set of the production tables',
      });
      if (index % 3) feed(name, every(14, 17), job(`generate ${catalog}`));
    });
  }
}

// ---------------------------------------------------------------------------------------------
// Tables that look alike and hold different rows

const distinct = (why, details = {}) => ({ cls: 'distinct', why, ...details });

function buildTerminals() {
  const open = ['dkaar', 'deham', 'esvlc', 'frleh', 'fiktk'];
  for (const [bare, spec] of Object.entries(TERMINAL_TABLES)) {
    open.forEach((port, index) => {
      const details = distinct('each terminal has its own feed', { growth: 0.5 });
      const name = addTable(`terminals.${port}.${bare}`, spec, details);
      feed(name, every(2, index % 2), job(`terminal ${port}`));
      if (index < 3) showOnDashboards(name, port === 'deham' ? 3 : 1);
    });
    // The concession here ended before the window: no feed and no reader can be seen.
    const nearTwin = bytesAt(`terminals.esvlc.${bare}`, 1) * 0.99;
    const size = numberFor(bare, 2) ? { bytes: Math.round(nearTwin) } : {};
    const closed = distinct('a closed terminal, one of a family', { made: 640, ...size });
    addTable(`terminals.esvgo.${bare}`, spec, closed);
  }
}

function buildShips() {
  const ships = words('mv_linden mv_rowan mv_aspen mv_old_oak mv_poplar mv_hornbeam mv_spruce');
  for (const [bare, spec] of Object.entries(SHIP_TABLES)) {
    ships.forEach((ship, index) => {
      const laidUp = ship === 'mv_old_oak';
      const why = laidUp ? 'a laid-up ship, one of a family' : 'each ship sends its own rows';
      const name = addTable(
        `onboard.${ship}.${bare}`,
        spec,
        distinct(why, {
          made: 1100 - index * 90,
          bytes: (900 + numberFor(bare, 4000)) * MEGABYTE - index * 4 * MEGABYTE,
        }),
      );
      const newest = ship === 'mv_poplar' ? 48 : index % 3;
      if (!laidUp) write(name, { days: every(3, newest), actor: job('satellite uplink') });
      if (index < 2) showOnDashboards(name, 1);
    });
    // A new ship's tables were shaped after a sister's, and then filled by her own uplink.
    const name = addTable(
      `onboard.mv_sallow.${bare}`,
      spec,
      distinct('made empty, then fed', {
        made: 66,
        bytes: 35 * MEGABYTE + numberFor(bare, 9 * MEGABYTE),
        growth: 1,
      }),
    );
    const event = { day: 66, hour: 0.5, actor: person(SERVICE_USER) };
    recordStatement(`CREATE TABLE ${name} LIKE onboard.mv_linden.${bare}`, 'CREATE', event);
    write(name, { days: every(3, 1, 64), actor: job('satellite uplink') });
  }
}

function buildAgencies() {
  const schemas = `kontor_dk.agentur buero_de.agentur oficina_es.agencia bureau_fr.agence
    toimisto_fi.edustus`;
  words(schemas).forEach((schema, index) => {
    for (const [bare, spec] of Object.entries(AGENCY_TABLES)) {
      const name = addTable(`${schema}.${bare}`, spec, distinct('each agency has its own feed'));
      feed(name, index % 2 ? every(30, 20) : every(7, 2), job(`agency ${schema}`));
      if (index === 0) showOnDashboards(name, 1);
    }
  });
}

function buildSplitTables() {
  const spec = 'carrier box_type spot_usd surcharge_usd transit_days observed_on';
  for (const lane of words('baltic iberia levant maghreb transatlantic far_east')) {
    const name = addTable(core(`market.spot_${lane}`), spec, distinct('a feed for each lane'));
    feed(name, every(7, 4), job('market rates'));
    if (lane === 'far_east') showOnDashboards(name, 3);
  }
  const journal = core('finance.journal');
  for (const [year, made, share] of [
    [2023, 880, 0.11],
    [2024, 690, 0.19],
    [2025, 325, 0.31],
  ]) {
    addTable(
      `${journal}_${year}`,
      table(journal).columns,
      distinct('a closed year', {
        made,
        bytes: Math.round(table(journal).bytes * share),
      }),
    );
  }
  const parts = [
    ['liner.bookings_refused', 'inbound.liner.bookings', 'booked_teu <= 0'],
    ['equipment.box_moves_unmatched', 'inbound.equipment.box_moves', 'box_number IS NULL'],
  ];
  for (const [shortName, source, condition] of parts) {
    const why = 'rejected rows, added every week';
    const details = distinct(why, { made: 400, bytes: 11 * MEGABYTE });
    const name = addTable(core(shortName), table(source).columns, details);
    const sql = `INSERT INTO ${name} SELECT * FROM ${source} WHERE ${condition}`;
    write(name, { from: source, days: every(7, 5), actor: job('sort out rejects'), sql });
  }
}

function buildMisleadingNames() {
  const twins = [
    ['liner.bills_of_lading_copy', 'liner.bills_of_lading', 'non-negotiable copies as issued'],
    ['network.port_calls_alt', 'network.port_calls', 'alternative calls from the planner'],
    ['equipment.leases_temp', 'equipment.leases', 'short leases from another system'],
    ['fleet.crew_rotations_backup', 'fleet.crew_rotations', 'the stand-by crews'],
  ];
  twins.forEach(([shortName, twin, meaning], index) => {
    const details = distinct(`its own feed: ${meaning}`, {
      made: 300 + index * 45,
      bytes: Math.round(table(core(twin)).bytes * 0.4),
    });
    const name = addTable(core(shortName), CORE_TABLES[twin], details);
    feed(name, index % 2 ? every(28, 19) : every(2), job(`load ${shortName}`));
  });
  const pairs = [
    ['fleet.lashing_check', 'fleet.lashing_test', 'rig_id rod_kind pull_tonnes passed_flag tester'],
    [
      'equipment.reefer_log',
      'equipment.reefer_log_temp',
      'probe_id box_number reading:double unit',
    ],
  ];
  for (const [busy, quiet, spec] of pairs) {
    addLiveTable(core(busy), spec, distinct('its own feed'));
    const bytes = Math.round(table(core(busy)).bytes * 0.23);
    addTable(
      core(quiet),
      spec,
      distinct('its name is a trade term; far smaller', {
        made: 380,
        bytes,
      }),
    );
  }
  const oversized = [
    [core('fleet.emissions'), '_old', 6],
    ['toimisto_fi.satama.jaanmurto', '_vanha', 3],
  ];
  for (const [twin, suffix, factor] of oversized) {
    addTable(
      twin + suffix,
      table(twin).columns,
      distinct('far larger than its namesake', {
        made: 450,
        bytes: table(twin).bytes * factor,
      }),
    );
  }
  const acquired = [
    ['liner.shippers', 0.07],
    ['equipment.containers', 0.16],
  ];
  for (const [twin, share] of acquired) {
    const why = 'loaded once from the files of a line that was bought';
    const bytes = Math.round(table(core(twin)).bytes * share);
    const details = distinct(why, { made: 71, bytes });
    const name = addTable(core(`takeover.${lastPart(twin)}`), CORE_TABLES[twin], details);
    feed(name, [71], notebook('takeover', 'engineer-1@example.com'));
  }
}

// ---------------------------------------------------------------------------------------------
// Redundant copies

function buildRecordedCopies() {
  const whole = [
    ['workbench.alder.peak_season', core('liner.bookings'), 62, 'select'],
    ['workbench.alder.versuch3', core('network.port_calls'), 47, 'replace'],
    ['workbench.beech.til_moedet', core('liner.demurrage'), 83, 'quoted'],
    ['workbench.beech.containers', core('equipment.containers'), 36, 'notebook'],
    ['workbench.larch.datos', 'oficina_es.ventas.facturas', 54, 'cte'],
    ['workbench.larch.gate_passes', 'terminals.fiktk.gate_passes', 41, 'select'],
    ['workbench.willow.df_final', core('fleet.emissions'), 73, 'notebook'],
    ['workbench.willow.koneloki', 'onboard.mv_hornbeam.engine_log', 39, 'notebook'],
    ['workbench.yew.essai', core('equipment.repairs'), 57, 'shallow'],
    ['bureau_fr.ventes.contrats_siege', core('liner.service_contracts'), 68, 'insert'],
    ['buero_de.vertrieb.angebote_zentrale', core('liner.quotations'), 33, 'clone'],
    ['bridge.reports.gold_stowage', core('network.stowage_plans'), 77, 'deep'],
    [core('fleet.charters_ops2291'), core('fleet.charters'), 45, 'relative'],
    [core('equipment.box_moves_v2'), core('equipment.box_moves'), 52, 'deep'],
    ['kontor_dk.drift.rejser', 'bridge.published.voyages', 64, 'select'],
    ['workbench.holly.uge48', core('equipment.empty_stock'), 23, 'replace'],
    ['workbench.quince.tasaus', 'toimisto_fi.edustus.local_charges', 34, 'insert'],
    ['terminals.frleh.incidents_avant_correctif', 'terminals.frleh.incidents', 58, 'clone'],
    ['workbench.larch.crudo', 'inbound.network.voyages', 40, 'notebook'],
    [core('market.spot_review'), core('market.spot_levant'), 32, 'select'],
  ];
  for (const definition of whole) copy(...definition);

  const narrow = [
    [
      'workbench.holly.kunder',
      core('liner.shippers'),
      59,
      'select',
      'shipper_id>kunde_nr legal_name>navn home_country>land',
    ],
    [
      'workbench.yew.soutes',
      core('fleet.bunker_deliveries'),
      43,
      'replace',
      'imo_number>navire fuel_grade>qualite lifted_tonnes>quantite tonne_usd>prix',
    ],
    ['workbench.rowan.lookup', core('equipment.containers'), 80, 'quoted', 'box_number iso_type'],
    [
      'workbench.rowan.vaaralliset',
      core('liner.dangerous_goods'),
      35,
      'notebook',
      'booking_id>varaus un_number>yk_numero imdg_class>luokka net_kg>paino',
    ],
    [
      'oficina_es.ventas.reclamaciones',
      core('liner.cargo_claims'),
      70,
      'insert',
      `claim_id>expediente bl_number>conocimiento damage_kind>averia claimed_usd>reclamado
        settled_usd>pagado surveyor>perito lodged_on>fecha`,
    ],
    [
      'bridge.reports.payer_base',
      core('finance.freight_invoices'),
      49,
      'notebook',
      'invoice_id payer_id billed_usd paid_on',
    ],
    [
      'workbench.elder.kraene',
      'terminals.frleh.crane_lifts',
      86,
      'cte',
      'lift_id crane cycle_minutes',
    ],
  ];
  for (const [name, source, made, method, pick] of narrow) {
    copy(name, source, made, method, { pick });
  }

  copy(core('exchange.relay_handover'), core('network.transshipments'), 61, 'external', {
    type: 'EXTERNAL',
    path: 's3://line-lake/exchange/relay',
  });
  for (const bare of words('journal disbursements fuel_hedges freight_invoices')) {
    copy(core(`generalprobe.${bare}`), core(`finance.${bare}`), 55, 'deep', {
      why: 'a schema cloned once for a rehearsal, and never fed',
    });
  }
}

function buildCopiesOfCopies() {
  copy('workbench.elder.hochsaison', 'workbench.alder.peak_season', 51, 'select');
  copy('workbench.hazel.teu_liste', 'workbench.elder.hochsaison', 38, 'notebook', {
    pick: 'booking_id load_port booked_teu',
  });
  copy('workbench.hazel.co2', 'workbench.willow.df_final', 46, 'deep');
  copy('workbench.quince.bahn', 'buero_de.hinterland.bahntransporte_kopie', 42, 'select');
  const middle = copy('workbench.quince.step1', core('network.slot_swaps'), 67, 'select');
  copy('workbench.quince.step2', middle, 66, 'select');
  table(middle).dropped = 65;
  recordStatement(`DROP TABLE ${middle}`, 'DROP', {
    day: 65,
    hour: 10,
    actor: person(table(middle).owner),
  });
}

function buildOlderCopies() {
  const named = [
    ['kontor_dk.drift.toldangivelser', '*_kopi', 210],
    ['kontor_dk.drift.vognmaend', '*_gammel', 460],
    ['kontor_dk.salg.kundeaftaler', 'sikkerhedskopi_*', 130],
    ['buero_de.hinterland.bahntransporte', '*_kopie', 175],
    ['buero_de.vertrieb.frachtraten', '*_alt', 390],
    ['buero_de.vertrieb.frachtraten', '*_sicherung_0326', 275],
    ['oficina_es.muelle.estibadores', 'copia_de_*', 150],
    ['oficina_es.muelle.atraques', '*_respaldo', 320],
    ['oficina_es.ventas.facturas', '*_antiguo', 520],
    ['bureau_fr.douane.manifestes', '*_sauvegarde', 240],
    ['bureau_fr.douane.entrepots', 'copie_*', 115],
    ['bureau_fr.ventes.devis', '*_ancien', 410],
    ['toimisto_fi.satama.lastit', '*_kopio', 190],
    ['toimisto_fi.myynti.asiakkaat', '*_vanha', 350],
    ['toimisto_fi.myynti.asiakkaat', '*_varmuuskopio', 125],
    [core('network.voyages'), '*_kopi2', 140],
    [core('fleet.inspections'), 'bak_*', 300],
    [core('equipment.repairs'), '*_backup_mar26', 280],
    [core('liner.demurrage'), 'copy_of_*', 165],
    ['terminals.dkaar.yard_slots', '*_kopi', 230],
    ['oficina_es.agencia.release_orders', '*_copia_seguridad', 155],
    [core('equipment.empty_stock'), '*_old_20260412', 253],
  ];
  for (const [source, pattern, made] of named) {
    const name = source.replace(/[^.]+$/, (bare) => pattern.replace('*', bare));
    copy(name, source, made, 'select', {
      why: 'older than the records: same columns, later, smaller, and named as a copy',
    });
  }

  const sameSize = [
    ['workbench.alder.locations', 'locations', 260],
    ['buero_de.vertrieb.warengruppen', 'commodities', 430],
    ['workbench.larch.sea_distances', 'sea_distances', 145],
    ['bureau_fr.douane.ship_particulars', 'ship_particulars', 370],
    ['toimisto_fi.satama.vuorovesi', 'tide_tables', 205],
    [core('reference.berth_limits_2'), 'berth_limits', 110],
  ];
  sameSize.forEach(([name, bare, made], index) => {
    const source = core(`reference.${bare}`);
    copy(name, source, made, 'select', {
      why: 'older than the records: same columns, later, and the size agrees',
      ...(index % 2 ? { bytes: table(source).bytes } : {}),
    });
  });

  const cloned = [
    ['workbench.beech.grundlag', core('network.canal_transits'), 220, 'deep'],
    ['workbench.yew.avant_bascule', core('liner.bills_of_lading'), 310, 'deep'],
    ['oficina_es.muelle.turnos_prueba', 'terminals.esvlc.shifts', 135, 'deep'],
    [core('fleet.tonnage_q2'), core('fleet.charters'), 185, 'deep'],
    ['workbench.holly.legeplads', core('equipment.leases'), 120, 'shallow'],
  ];
  for (const definition of cloned) {
    copy(...definition, { why: 'older than the records, but the metrics name its parent' });
  }
}

function buildReplacedTables() {
  const replacements = [
    {
      schema: 'ocean.network',
      before: 'eta_forecasts',
      after: 'arrival_outlook',
      day: 74,
      method: 'select',
      spec: 'forecast_id call_id predicted_ts spread_hours model_tag',
    },
    {
      schema: 'buero_de.hinterland',
      before: 'lkw_touren',
      after: 'lkw_touren_neu',
      day: 63,
      method: 'insert',
      spec: 'tour_id spedition strecke:double maut_eur zustellung:date',
      usedUntilReplaced: true,
    },
    {
      schema: 'toimisto_fi.satama',
      before: 'luotsaus',
      after: 'luotsaus_uusi',
      day: 81,
      method: 'notebook',
      spec: 'tilaus_id luotsiasema vayla maksu_eur tilattu:timestamp',
    },
    {
      schema: 'oficina_es.ventas',
      before: 'tarifas',
      after: 'tarifario',
      day: 160,
      method: 'deep',
      spec: 'tarifa_id concepto tramo importe_eur vigencia:date',
    },
  ];
  for (const { schema, before, after, day, method, spec, usedUntilReplaced } of replacements) {
    const predecessor = addTable(`${schema}.${before}`, spec);
    const successor = copy(`${schema}.${after}`, predecessor, day, method, {
      cls: 'original',
      keeper: null,
      why: 'filled from its predecessor, and now the table that is written and read',
      bytes: Math.round(table(predecessor).bytes * 1.25),
      growth: 0.2,
    });
    const loader = job(`load ${predecessor}`);
    feed(successor, every(1, 0, day - 1), loader, before);
    showOnDashboards(successor, 3, day - 1);
    if (usedUntilReplaced) {
      feed(predecessor, every(1, day + 1), loader, before);
      read(predecessor, every(5, day + 2), dashboard(`${successor} 0`));
    }
    Object.assign(table(predecessor), {
      cls: 'copy',
      keeper: successor,
      why: 'replaced by a successor that was filled from it',
    });
  }
  copy('workbench.elder.eta_stand', core('network.eta_forecasts'), 84, 'select');
}

function buildCopiesInUse() {
  const used = [
    ['bureau_fr.ventes.reservations', core('liner.bookings'), 76, 'select', every(7, 2, 70)],
    ['workbench.hazel.hedges', core('finance.fuel_hedges'), 48, 'notebook', [6, 31]],
    ['kontor_dk.salg.tilbud', core('liner.quotations'), 195, 'deep', every(10, 3)],
    ['workbench.rowan.psc', core('fleet.inspections'), 37, 'quoted', [12]],
  ];
  for (const [name, source, made, method, days] of used) {
    copy(name, source, made, method);
    read(name, days, days.length > 2 ? dashboard(name) : person(table(name).owner));
  }
  const readSometimes = [
    ['workbench.holly.kunder', [4, 26]],
    ['workbench.larch.datos', [40]],
    ['bureau_fr.douane.manifestes_sauvegarde', [17]],
    ['buero_de.vertrieb.warengruppen', [9, 53]],
  ];
  for (const [name, days] of readSometimes) read(name, days, person(table(name).owner));
}

/** Things that touch a redundant copy without being a use of it or a reason to hold it. */
function addHarmlessTraces() {
  const admin = person('engineer-2@example.com');
  const statements = [
    [8, 'DESCRIBE', 'DESCRIBE DETAIL kontor_dk.drift.vognmaend_gammel'],
    [5, 'SHOW', 'SHOW GRANTS ON TABLE workbench.beech.til_moedet'],
    [27, 'OPTIMIZE', 'OPTIMIZE bridge.reports.gold_stowage'],
    [11, 'SELECT', '-- FROM ocean.fleet.charters_ops2291\nSELECT * FROM ocean.fleet.charters'],
  ];
  for (const [day, type, sql] of statements) {
    recordStatement(sql, type, { day, hour: 11, actor: admin });
  }
  tag('workbench.alder.versuch3', 'cost_centre', '4410');
  tag('buero_de.vertrieb.frachtraten_alt', 'system.certification_status', 'deprecated');
  tag('workbench', 'purpose', 'exploration');
  comments.set('oficina_es.muelle.atraques_respaldo', 'Hecha antes de cambiar el cargador.');
  comments.set('workbench.beech.containers', 'Box list for the housekeeping review.');
  job('watch repair backup', { startedBy: core('equipment.repairs_backup_mar26'), deleted: 100 });
}

// ---------------------------------------------------------------------------------------------
// Copies that must stay

function buildProtectedCopies() {
  tag(
    keep(core('liner.cargo_claims_kopi'), core('liner.cargo_claims'), 260, 'deep', 'a legal tag'),
    'legal_hold',
    'grounding-2025',
  );
  tag(
    keep('bridge.reports.emissions_filed', core('fleet.emissions'), 79, 'select', 'certified'),
    'system.certification_status',
    'certified',
  );
  keep(
    'kontor_dk.revision.fakturaer',
    core('finance.freight_invoices'),
    69,
    'deep',
    'its schema has a retention tag',
  );
  tag('kontor_dk.revision', 'retention_years', '5');
  keep(
    'counsel.competition.contracts_copy',
    core('liner.service_contracts'),
    56,
    'select',
    'its catalog has a legal tag',
  );
  tag('counsel', 'legal', 'preservation order');

  const commented = [
    [
      'buero_de.hinterland.bahntransporte_sicherung',
      'buero_de.hinterland.bahntransporte',
      330,
      'Nicht löschen! Wird für die Betriebsprüfung gebraucht.',
    ],
    [
      'bureau_fr.douane.manifestes_copie',
      'bureau_fr.douane.manifestes',
      60,
      'À conserver pour le contrôle douanier, ne pas supprimer.',
    ],
    [
      'workbench.beech.bunkers_sept',
      core('fleet.bunker_deliveries'),
      82,
      'Please keep this until the supplier dispute is settled.',
    ],
  ];
  for (const [name, source, made, comment] of commented) {
    comments.set(keep(name, source, made, 'select', 'its comment says to keep it'), comment);
  }
  keep(
    'oficina_es.inspeccion.estibadores',
    'oficina_es.muelle.estibadores',
    50,
    'deep',
    'the comment on its schema says to keep it',
  );
  comments.set('oficina_es.inspeccion', 'No borrar: conservar para la inspección de trabajo.');

  const archives = [
    ['kontor_dk.arkiv.toldangivelser', 'kontor_dk.drift.toldangivelser', 365, 'deep'],
    ['toimisto_fi.satama.lastit_arkisto', 'toimisto_fi.satama.lastit', 72, 'select'],
    ['buero_de.vertrieb.archiv_frachtraten', 'buero_de.vertrieb.frachtraten', 44, 'clone'],
  ];
  for (const definition of archives) keep(...definition, 'its name or place says archive');
}

function buildLivingCopies() {
  keep(core('network.stowage_plans_bak'), core('network.stowage_plans'), 2, 'deep', 'just made');
  keep('workbench.willow.tammikuu', core('equipment.leases'), 11, 'notebook', 'just made');

  const refreshed = [
    [core('standby.shippers_backup'), core('liner.shippers'), every(7, 1)],
    ['kontor_dk.salg.kundeaftaler_kopi', 'kontor_dk.salg.kundeaftaler', [20, 50, 81]],
  ];
  for (const [name, source, days] of refreshed) {
    const bytes = bytesAt(source, days[0]);
    keep(name, source, 400, 'deep', 'a job still refreshes it', { bytes });
    const sql = `CREATE OR REPLACE TABLE ${name} DEEP CLONE ${source}`;
    write(name, { from: source, days, actor: job(`refresh ${name}`), sql, type: 'REPLACE' });
  }

  const edited = 'written by hand since it was copied';
  const waivers = keep('workbench.alder.waivers', core('liner.demurrage'), 75, 'select', edited);
  changeByHand(waivers, 58, `UPDATE ${waivers} SET waived_flag = true WHERE overdue_days < 3`);
  const holidays = core('reference.holidays_copy');
  keep(holidays, core('reference.holidays'), 200, 'select', edited);
  const strike = "('FI', '2027-01-04', 'Lakko', true, 0)";
  changeByHand(holidays, 40, `INSERT INTO ${holidays} VALUES ${strike}`);
  const leases = keep('workbench.rowan.vuokrat', core('equipment.leases'), 71, 'notebook', edited);
  feed(leases, [45], notebook('add offers', table(leases).owner), 'uploads/offers.csv');
}

function buildCopiesWithMore() {
  const wider = keep(
    'oficina_es.muelle.atraques_copia',
    'oficina_es.muelle.atraques',
    170,
    'deep',
    'it has columns that its source lacks',
  );
  table(wider).columns.push(...parseColumns('remolcadores:int observaciones'));

  const barges = 'buero_de.hinterland.binnenschiffe';
  keep(`${barges}_kopie`, barges, 290, 'deep', 'far larger than its source is now', {
    bytes: table(barges).bytes * 4,
  });

  const rotations = core('fleet.crew_rotations');
  const condition = "relieved_on < '2024-01-01'";
  keep(`${rotations}_pre2024`, rotations, 53, 'select', 'its rows were deleted from the source', {
    where: condition,
    bytes: Math.round(table(rotations).bytes * 1.6),
  });
  changeByHand(rotations, 53, `DELETE FROM ${rotations} WHERE ${condition}`);
}

function buildCopiesWithDependants() {
  const viewed = keep(
    core('network.canal_transits_old'),
    core('network.canal_transits'),
    250,
    'select',
    'a view that nobody has opened lately is defined on it',
  );
  addView('bridge.published.canal_tolls', viewed, ['canal_name', 'toll_usd'], {
    definition: `select canal_name, toll_usd from ${backquoted(viewed)}`,
  });

  const codes = keep(
    core('reference.charge_codes_kopie'),
    core('reference.charge_codes'),
    340,
    'select',
    'a foreign key points at it',
  );
  const surcharges = 'surcharge_id charge_code lane_code levy_usd announced_on';
  addForeignKey(addLiveTable(core('market.surcharges'), surcharges), codes, 'charge_code');

  const shared = keep(
    core('exchange.calls_for_alliance'),
    core('network.port_calls'),
    65,
    'select',
    'it is in a share',
  );
  rows.table_share_usage.push([
    ...shared.split('.'),
    'alliance_partners',
    '',
    'false',
    '',
    'schedule',
    'calls',
    '',
  ]);

  const trigger = keep(
    core('equipment.empty_stock_tmp'),
    core('equipment.empty_stock'),
    78,
    'select',
    'a change to it starts a job',
  );
  job('reposition empties', { startedBy: trigger });

  const parent = keep(
    'terminals.deham.weighbridge_kopie',
    'terminals.deham.weighbridge',
    270,
    'deep',
    'a shallow clone reads its files, which only the metrics show',
  );
  showOnDashboards(copy('bridge.reports.weighings', parent, 150, 'shallow'), 2);

  const folder = 's3://line-lake/exchange/moves';
  keep(
    core('exchange.box_moves_copy'),
    core('equipment.box_moves'),
    85,
    'external',
    "a live table's files lie in its folder",
    { type: 'EXTERNAL', path: folder },
  );
  addLiveTable(core('exchange.edi_receipts'), 'message_id sender edifact_kind received_ts', {
    type: 'EXTERNAL',
    path: `${folder}/receipts`,
    made: 100,
  });
}

function buildCopiesWithQuietReaders() {
  const quarterly = keep(
    core('finance.disbursements_bak'),
    core('finance.disbursements'),
    310,
    'select',
    'a job read it at the end of the quarter',
  );
  read(quarterly, [81], job('quarter close'), { trace: 'lineage' });

  const joined = keep(
    'bureau_fr.ventes.devis_copie',
    'bureau_fr.ventes.devis',
    180,
    'select',
    'read in a join that only the query history shows',
  );
  read(joined, [22, 57], person('analyst-4@example.com'), {
    trace: 'history',
    sql:
      'select d.devis_id, c.montant_eur from bureau_fr.ventes.devis d\n' +
      'left join `Bureau_FR`.`Ventes`.`Devis_Copie` c on c.devis_id = d.devis_id',
  });

  const path = 's3://line-lake/exchange/inspections';
  const byPath = keep(
    core('exchange.inspections_copy'),
    core('fleet.inspections'),
    87,
    'external',
    'a job reads its files by path',
    { type: 'EXTERNAL', path },
  );
  for (const day of every(14, 6, 80)) {
    recordLineage(path, '', { day, hour: 5, actor: job('insurer extract'), statementId: '' });
  }
  markRead(byPath);
}

// ---------------------------------------------------------------------------------------------
// Writing the export

const existingTables = () => [...tables].filter(([, details]) => !details.dropped);

function describeTables() {
  for (const [name, details] of existingTables()) {
    const { type, owner, made, madeHour, definition, path, columns } = details;
    const parts = name.split('.');
    const created = timeAt(made, madeHour);
    const creator = owner.includes('@') ? owner : SERVICE_USER;
    rows.tables.push([
      ...parts,
      type,
      owner,
      comments.get(name),
      created,
      creator,
      created,
      creator,
      definition ? '' : 'DELTA',
      path,
    ]);
    columns.forEach((column, position) => {
      const family = column.type.split('(')[0].toUpperCase();
      rows.columns.push([...parts, column.name, position, 'YES', column.type, family]);
    });
    if (definition) rows.views.push([...parts, definition]);
  }
}

function describeContainers() {
  const prefixes = (depth) =>
    new Set(existingTables().map(([name]) => name.split('.', depth).join('.')));
  for (const catalog of prefixes(1)) {
    rows.catalogs.push([catalog, 'data-platform', comments.get(catalog)]);
    rows.catalog_privileges.push([catalog, 'data-platform', 'ALL_PRIVILEGES', 'NONE']);
    rows.catalog_privileges.push([catalog, 'analysts', 'USE_CATALOG', 'NONE']);
  }
  for (const name of prefixes(2)) {
    const [catalog, schema] = name.split('.');
    const owner = catalog === 'workbench' ? `${schema}@example.com` : 'data-platform';
    rows.schemata.push([catalog, schema, owner, comments.get(name)]);
    for (const privilege of ['USE_SCHEMA', 'SELECT']) {
      rows.schema_privileges.push([catalog, schema, 'analysts', privilege, 'NONE']);
    }
  }
  const users = new Set([
    ...rows.table_lineage.map((row) => row.at(-1)),
    ...rows.query_history.map((row) => row.at(-1)),
  ]);
  for (const user of [...users].sort()) {
    const group = /^(engineer|scheduler)/.test(user) ? 'data-platform' : 'analysts';
    rows.group_membership.push([group, user, user.split('@')[0], 'USER']);
  }
}

/** Views and external tables have no metrics. */
function describeSizes() {
  for (const [name, details] of tables) {
    const { id, type, clone, owner, made, madeHour, dropped } = details;
    if (!type.startsWith('MANAGED')) continue;
    for (const day of dropped ? [dropped] : SNAPSHOT_DAYS.filter((each) => each <= made)) {
      const bytes = bytesAt(name, day);
      rows.table_metrics_history.push([
        dateAt(day),
        ACCOUNT,
        uuidFor('metastore'),
        id,
        ...name.split('.'),
        type,
        clone && JSON.stringify(clone),
        owner,
        bytes,
        Math.ceil(bytes / (128 * MEGABYTE)),
        timeAt(made, madeHour),
        dropped && timeAt(dropped, 10),
        false,
        timeAt(day, 23),
        '',
        '',
        '',
        '',
        '',
        '',
        '',
      ]);
    }
  }
}

/** A deleted job keeps its earlier row, and gains a later one that carries the deletion. */
function describeJobs() {
  for (const [name, { id, startedBy, deleted }] of jobs) {
    const trigger = startedBy
      ? { table_update: { table_names: [startedBy], condition: 'ANY_UPDATED' } }
      : { schedule: { quartz_cron_expression: '0 0 1 * * ?', timezone_id: 'UTC' } };
    const changed = startedBy ? table(startedBy).made - 1 : 300;
    for (const day of deleted ? [changed, deleted] : [changed]) {
      rows.jobs.push([
        ACCOUNT,
        WORKSPACE,
        id,
        name,
        '7001',
        '{}',
        '7001',
        timeAt(day, 12),
        day === deleted ? timeAt(day, 12) : '',
        '',
        JSON.stringify(trigger),
        startedBy ? 'TABLE' : 'CRON',
        SERVICE_USER,
        SERVICE_USER,
        false,
        0,
        '[]',
        '',
        timeAt(changed, 12),
        '[]',
      ]);
    }
  }
}

function csvField(value) {
  const text = String(value ?? '');
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function save(directory) {
  mkdirSync(directory, { recursive: true });
  for (const [file, header] of Object.entries(HEADERS)) {
    const lines = [words(header), ...rows[file]].map((row) => row.map(csvField).join(','));
    writeFileSync(join(directory, `${file}.csv`), `${lines.join('\n')}\n`);
  }
  const truth = existingTables().map(([name, { cls, keeper, why, wasRead }]) => [
    name,
    { cls, keeper, why, read_in_90d: wasRead },
  ]);
  const json = JSON.stringify({ tables: Object.fromEntries(truth) }, null, 2);
  writeFileSync(`${directory}.truth.json`, `${json}\n`);
}

if (process.argv.length !== 3) {
  console.error('Usage: node make-shipping-line.mjs OUTDIR');
  process.exit(2);
}

buildCore();
buildReports();
buildEnvironments();

buildTerminals();
buildShips();
buildAgencies();
buildSplitTables();
buildMisleadingNames();

buildOlderCopies();
buildRecordedCopies();
buildCopiesOfCopies();
buildReplacedTables();
buildCopiesInUse();
addHarmlessTraces();

buildProtectedCopies();
buildLivingCopies();
buildCopiesWithMore();
buildCopiesWithDependants();
buildCopiesWithQuietReaders();

describeTables();
describeContainers();
describeSizes();
describeJobs();
save(resolve(process.argv[2]));
