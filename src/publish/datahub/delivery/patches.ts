// Turns aspects into JSON patches, so that lakemap can add and remove its own tags, owners and
// edges without touching those that people added in DataHub.

import type { Aspect } from '../entity.js';

export interface Operation {
  op: 'add' | 'remove';
  path: string;
  value?: unknown;
}

/** `plain` is for older servers, which take only a bare list of operations with shorter paths. */
export type Dialect = 'keyed' | 'plain';

/** The parts of an aspect that a patch can address, by path. */
export type Members = Map<string, unknown>;

type Member = [path: (string | undefined)[], value: unknown];

/** An item of a list of tags, owners or structured properties. */
type Association = Record<string, string> & { attribution?: { source?: string } };

interface ColumnEdge {
  upstreams?: string[];
  downstreams?: string[];
  transformOperation?: string;
  query?: string;
  confidenceScore?: number;
}

interface Template {
  members(aspect: Aspect): Member[];
  keys?: Record<string, string[]>;
  /** The positions of the path segments that an older server understands. */
  plainParts?: number[];
}

const SOURCE = 'attribution\u241fsource';

const TEMPLATES: Record<string, Template> = {
  globalTags: keyedList('tags', [SOURCE, 'tag'], [0, 2]),
  glossaryTerms: keyedList('terms', ['urn', SOURCE], [0, 1]),
  ownership: keyedList('owners', ['owner', 'type', 'typeUrn', SOURCE], [0, 1, 2]),
  structuredProperties: keyedList('properties', ['propertyUrn', SOURCE], [0, 1]),

  upstreamLineage: {
    members: (aspect) => [
      ...listOf<{ dataset: string }>(aspect.upstreams).map(
        (edge): Member => [['upstreams', edge.dataset], edge],
      ),
      ...listOf<ColumnEdge>(aspect.fineGrainedLineages).flatMap(columnPairs),
    ],
  },

  siblings: {
    members: (aspect) => [
      ...listOf<string>(aspect.siblings).map((urn): Member => [['siblings', urn], urn]),
      [['primary'], aspect.primary],
    ],
  },

  datasetProperties: {
    members(aspect) {
      const named = (...names: string[]): Member[] => names.map((name) => [[name], aspect[name]]);

      return [
        ...named('name', 'description', 'created', 'lastModified', 'qualifiedName'),
        ...Object.entries(aspect.customProperties ?? {}).map(
          ([key, value]): Member => [['customProperties', key], value],
        ),
        ...named('externalUrl'),
      ];
    },
  },
};

export function membersOf(aspectName: string, aspect: Aspect): Members {
  const members = TEMPLATES[aspectName]?.members(aspect) ?? [];

  return new Map(
    members
      .filter(([, value]) => value !== undefined)
      .map(([path, value]) => [pointer(path), value]),
  );
}

export function additions(members: Members): Operation[] {
  return [...members].map(([path, value]) => ({ op: 'add', path, value }));
}

/** The schema requires `primary`, even on an entity that has lost its last sibling. */
export function isRemovable(path: string): boolean {
  return path !== '/primary';
}

/** Drops from `lost` the mappings whose columns are still mapped by another expression or query. */
export function unreplaced(lost: string[], members: Members): string[] {
  const columnsOf = (path: string): string =>
    path.replace(/^\/fineGrainedLineages\/[^/]*(\/[^/]*)\/[^/]*/, '$1');
  const mapped = new Set([...members.keys()].map(columnsOf));

  return lost.filter((path) => !mapped.has(columnsOf(path)));
}

export function patchOf(aspectName: string, patch: Operation[], dialect: Dialect): unknown {
  const { keys } = TEMPLATES[aspectName] ?? {};
  if (keys && dialect === 'keyed') return { arrayPrimaryKeys: keys, patch };

  return patch.map((each) => ({ ...each, path: pathIn(dialect, aspectName, each.path) }));
}

/** Whether a stored aspect reflects a patch that `patchOf` built. */
export function isApplied(
  aspectName: string,
  sent: unknown,
  stored: Aspect,
  dialect: Dialect,
): boolean {
  const operations = listOf<Operation>(Array.isArray(sent) ? sent : (sent as Aspect).patch);
  const paths = new Set(
    [...membersOf(aspectName, stored).keys()].map((path) => pathIn(dialect, aspectName, path)),
  );

  // The last operation on a path decides.
  const outcomes = new Map(operations.map(({ op, path }) => [path, op === 'add']));

  return [...outcomes].every(([path, isPresent]) => paths.has(path) === isPresent);
}

/** DataHub rejects every patch to lineage in which an edge has several downstream columns. */
export function hasSharedColumnEdge(aspect: Aspect): boolean {
  return listOf<ColumnEdge>(aspect.fineGrainedLineages).some(
    ({ downstreams = [] }) => downstreams.length > 1,
  );
}

/** The template of an aspect that is one list, whose items are addressed by the values of `keys`. */
function keyedList(list: string, keys: string[], plainParts: number[]): Template {
  const pathOf = (item: Association): Member[0] =>
    keys.map((key) => (key === SOURCE ? item.attribution?.source : item[key]));

  return {
    keys: { [list]: keys },
    plainParts,
    members: (aspect) =>
      listOf<Association>(aspect[list]).map((item) => [[list, ...pathOf(item)], item]),
  };
}

function pathIn(dialect: Dialect, aspectName: string, path: string): string {
  const { plainParts } = TEMPLATES[aspectName] ?? {};
  if (dialect === 'keyed' || plainParts === undefined) return path;

  const [, ...parts] = path.split('/');

  return plainParts.map((position) => `/${parts[position]}`).join('');
}

function columnPairs(edge: ColumnEdge): Member[] {
  const { transformOperation, query, confidenceScore = 1 } = edge;
  const prefix = ['fineGrainedLineages', transformOperation || 'NONE'];

  return listOf<string>(edge.downstreams).flatMap((downstream) =>
    listOf<string>(edge.upstreams).map(
      (upstream): Member => [
        [...prefix, downstream, query ?? 'NONE', upstream],
        { confidenceScore },
      ],
    ),
  );
}

function pointer(path: Member[0]): string {
  return path.map((part = '') => `/${part.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

function listOf<Item>(value: unknown): Item[] {
  return Array.isArray(value) ? value : [];
}
