import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import {
  faultInColumns,
  faultInName,
  faultInTable,
  faultInTypeTexts,
} from './openmetadata-rules.js';

export class Refusal extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** Each collection, with the key that names its parent and the collection that that is in. */
const PARENTS = {
  'services/databaseServices': [],
  'services/storageServices': [],
  classifications: [],
  tags: ['classification', 'classifications'],
  databases: ['service', 'services/databaseServices'],
  databaseSchemas: ['database', 'databases'],
  tables: ['databaseSchema', 'databaseSchemas'],
  containers: ['service', 'services/storageServices'],
  queries: ['service', 'services/databaseServices'],
};

/** What a look-up leaves out unless `fields` asks for it. */
const ON_REQUEST = ['tags', 'dataModel', 'usageSummary', 'tableConstraints'];

const quoted = (name) => (name.includes('.') ? `"${name}"` : name);
const columnsOf = (entity) => entity.columns ?? entity.dataModel?.columns ?? [];
const labelsOf = (entity) => [entity, ...columnsOf(entity)].flatMap(({ tags = [] }) => tags);

function refuse(code, fault) {
  if (fault) throw new Refusal(code, fault);
}

/** The state of an OpenMetadata server, which changes as it would for a bot's requests. */
export class OpenMetadataCatalog {
  /** By id. An id follows from the FQN, so that two servers can be compared. */
  entities = new Map();
  /** The details of each edge, by "fromId toId". */
  edges = new Map();
  /** `refuses(request)` can give a reason to turn down an entity, alone or in bulk. */
  refuses = () => undefined;
  checksTypeTexts = true;

  /** An entity, whether or not it is deleted. */
  get(collection, fqn) {
    return this.entities.get(idOf(collection, fqn));
  }

  all(collection) {
    return [...this.entities.values()].filter(
      (entity) => entity.collection === collection && !entity.deleted,
    );
  }

  fqnsOf(collection) {
    return this.all(collection)
      .map((entity) => entity.fullyQualifiedName)
      .sort();
  }

  /** The details of each edge, by "from -> to". */
  get lineage() {
    const fqnOf = (id) => this.entities.get(id).fullyQualifiedName;

    return Object.fromEntries(
      [...this.edges].map(([ids, details]) => [ids.split(' ').map(fqnOf).join(' -> '), details]),
    );
  }

  get state() {
    return { entities: this.entities, edges: this.edges };
  }

  fqnFor(collection, request) {
    const parent = request.parent
      ? this.entities.get(request.parent.id)?.fullyQualifiedName
      : request[PARENTS[collection][0]];

    return [parent, quoted(request.name ?? hash('md5', request.query))].filter(Boolean).join('.');
  }

  read(collection, fqn, { fields = '', include }) {
    const entity = (include === 'all' && this.get(collection, fqn)) || this.#live(collection, fqn);
    const shown = Object.entries(entity).filter(
      ([key]) => !ON_REQUEST.includes(key) || fields.split(',').includes(key),
    );

    return Object.fromEntries(shown);
  }

  put(collection, request) {
    refuse(404, !(collection in PARENTS) && 'Not Found');

    const fullyQualifiedName = this.fqnFor(collection, request);
    const id = idOf(collection, fullyQualifiedName);
    const parentId = this.#validate(collection, request, id);

    const old = this.entities.get(id) ?? {};
    const columns = request.columns?.map((column) =>
      shielded(column, old.columns?.find(({ name }) => name === column.name) ?? {}),
    );

    const { usage, usageSummary, rolledUp } = old;
    const kept = { id, collection, parentId, fullyQualifiedName, usage, usageSummary, rolledUp };
    const entity = structuredClone({ ...shielded(request, old), columns, ...kept, deleted: false });

    // Version 1.13 does not count a view's text as a change.
    if (
      isDeepStrictEqual({ ...entity, schemaDefinition: null }, { ...old, schemaDefinition: null })
    )
      return old;

    this.entities.set(id, entity);

    return entity;
  }

  patch(collection, fqn, operations) {
    const entity = structuredClone(this.#live(collection, fqn));

    for (const { op, path, value } of operations) {
      const steps = path.split('/').slice(1);
      const last = steps.pop();
      const holder = steps.reduce((part, step) => part?.[step], entity);

      refuse(400, (op === 'add' ? holder : holder?.[last]) === undefined && `No ${path}`);

      if (op !== 'remove') holder[last] = value;
      else if (Array.isArray(holder)) holder.splice(Number(last), 1);
      else holder[last] = undefined;
    }

    this.#validate(collection, entity, entity.id);
    this.entities.set(entity.id, entity);

    return entity;
  }

  delete(collection, fqn, { hardDelete, recursive } = {}) {
    const entity = this.#live(collection, fqn);
    const children = [...this.entities.values()].filter(
      ({ parentId, deleted }) => parentId === entity.id && !deleted,
    );
    refuse(400, children.length > 0 && recursive !== 'true' && `${fqn} is not empty`);

    for (const child of children)
      this.delete(child.collection, child.fullyQualifiedName, { hardDelete, recursive });

    if (hardDelete === 'true') this.entities.delete(entity.id);

    return Object.assign(entity, { deleted: true });
  }

  /** Replaces, and does not merge. An unknown column fails the edge, as on older servers. */
  putEdge({ fromEntity, toEntity, lineageDetails = {} }) {
    const [from, to] = [fromEntity, toEntity].map((reference) => this.#referred(reference));

    for (const { fromColumns, toColumn } of lineageDetails.columnsLineage ?? []) {
      for (const column of fromColumns) requireColumn(from, column);
      requireColumn(to, toColumn);
    }

    this.edges.set(`${from.id} ${to.id}`, { source: 'Manual', ...lineageDetails });
  }

  readEdge(fromId, toId) {
    const edge = this.edges.get(`${fromId} ${toId}`);
    refuse(404, edge === undefined && 'No such edge');

    return { edge };
  }

  /** One level upstream, without what is deleted. */
  readGraph(collection, fqn) {
    const { id } = this.#live(collection, fqn);

    const upstreamEdges = [...this.edges].flatMap(([ids, lineageDetails]) => {
      const [fromEntity, toEntity] = ids.split(' ');

      return toEntity === id && !this.entities.get(fromEntity).deleted
        ? { fromEntity, toEntity, lineageDetails }
        : [];
    });

    return { entity: { id }, upstreamEdges };
  }

  deleteEdge(fromId, toId) {
    refuse(404, !this.edges.delete(`${fromId} ${toId}`) && 'No such edge');
  }

  /** It replaces the table's count for the day, and adds to the schema's whatever was there. */
  countUsage(fqn, { date, count }) {
    const table = this.#live('tables', fqn);
    const schema = this.entities.get(table.parentId);

    table.usage = { ...table.usage, [date]: count };
    schema.rolledUp = (schema.rolledUp ?? 0) + count;

    const latest = Object.keys(table.usage).sort().at(-1);
    table.usageSummary = { date: latest, dailyStats: { count: table.usage[latest] } };

    return changeOf(table);
  }

  attach(id, key, values) {
    const query = this.entities.get(id);
    refuse(404, query === undefined && 'No such query');

    const all = [...(query[key] ?? []), ...values];
    query[key] = [...new Map(all.map((value) => [value.id ?? value, value])).values()];

    return changeOf(query);
  }

  /** Gives the id of its parent. */
  #validate(collection, request, id) {
    const [key, parents] = PARENTS[collection];
    const parent = key && this.#live(parents, request[key]);

    refuse(400, this.refuses(request));
    refuse(400, this.checksTypeTexts && faultInTypeTexts(columnsOf(request)));
    refuse(400, collection !== 'queries' && faultInName(request.name));
    refuse(
      400,
      collection === 'tables' ? faultInTable(request) : faultInColumns(columnsOf(request)),
    );

    for (const { tagFQN } of labelsOf(request)) this.#live('tags', tagFQN);
    for (const table of request.queryUsedIn ?? []) this.#referred(table);

    const isCopy = (other) => other.query === request.query && other.id !== id;
    refuse(409, collection === 'queries' && this.all('queries').some(isCopy) && 'It exists');

    return request.parent ? this.#referred(request.parent).id : parent?.id;
  }

  #referred({ id, type }) {
    const entity = this.entities.get(id);
    refuse(404, (entity?.collection !== `${type}s` || entity.deleted) && `No ${type} ${id}`);

    return entity;
  }

  #live(collection, fqn) {
    const entity = this.get(collection, fqn);
    refuse(404, (entity?.deleted ?? true) && `${collection} instance for ${fqn} not found`);

    return entity;
  }
}

/** What the server answers to a write that changes only some fields. */
function changeOf({ id }) {
  return { eventType: 'entityUpdated', entityId: id };
}

/** A bot's PUT keeps a description that is set, and only ever adds labels. */
function shielded(request, { description, displayName, tags = [] }) {
  const added = (request.tags ?? []).filter(({ tagFQN }) => !tags.some((t) => t.tagFQN === tagFQN));

  return {
    ...request,
    description: description ?? request.description,
    displayName: displayName ?? request.displayName,
    tags: [...tags, ...added],
  };
}

function requireColumn(entity, fqn) {
  const isIt = ({ name }) => `${entity.fullyQualifiedName}.${quoted(name)}` === fqn;

  refuse(400, !columnsOf(entity).some(isIt) && `Invalid column name ${fqn}`);
}

function idOf(collection, fqn) {
  return hash('md5', `${collection} ${fqn}`).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}
