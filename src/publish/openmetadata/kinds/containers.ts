import { z } from 'zod';
import type { Column } from '../../../model/inventory.js';
import { nodeKey } from '../../../model/lineage.js';
import { digest } from '../../../text/digest.js';
import type { SourceView } from '../../source-view.js';
import { byName, identity } from '../api.js';
import { type ColumnBody, toColumns, withBrackets } from '../columns.js';
import { fqnOf, named, quoted } from '../fqn.js';
import { mapOrRefuse } from '../map-or-refuse.js';
import type { BucketPath } from '../naming.js';
import { listOwnEdges } from '../own-edges.js';
import type { RecordKind } from '../record-kind.js';
import type { OpenMetadataSession } from '../session.js';

interface ContainerBody extends BucketPath {
  fullPath: string;
  columns: ColumnBody[];
}

/** Prefixes the `sourceHash` of the containers that lakemap creates. It never changes any other. */
const SIGNATURE = 'lakemap-';

const signed = identity.extend({ sourceHash: z.string().nullish() });

/** A container for each location that an edge names, inside a container for its bucket. */
export const containers: RecordKind<ContainerBody, { fqn: string } | null> = {
  name: 'containers',

  async *read(sourceView, naming, after) {
    for await (const { items, cursor } of listOwnEdges(sourceView, after)) {
      const ends = items.flatMap(({ source, target }) => [source, target]);
      const locations = [...new Set(ends.filter(({ kind }) => kind === 'location').map(nodeKey))];
      const columnsAt = await mappedColumns(sourceView, locations);

      const records = locations.map((fullPath) => {
        const body = { ...naming.place(fullPath), fullPath, columns: columnsAt(fullPath) };

        return { key: `container ${body.fqn}`, body };
      });

      yield { items: records, cursor };
    }
  },

  send: (session, changes) =>
    mapOrRefuse(changes, async ({ body }) => {
      const { api } = session;
      const { fqn, columns } = body;
      const request = await toRequest(session, body);

      const found = session.isNew(fqn)
        ? undefined
        : await api.find(byName('containers', fqn, 'include=all'), signed);
      if (found && !found.sourceHash?.startsWith(SIGNATURE)) return { accepted: null };

      const { id } = await api.put('containers', request);
      session.remember({ type: 'container', id, fqn, columns: columns.map(({ name }) => name) });

      return { accepted: { fqn } };
    }),

  retract: ({ api }, gone) => mapOrRefuse(gone, ({ fqn }) => api.deleteSoftly('containers', fqn)),
};

/** Also creates the storage service and the bucket, if they are absent. */
async function toRequest(session: OpenMetadataSession, body: ContainerBody): Promise<object> {
  const { bucket, prefix, fullPath, columns } = body;
  const service = quoted(body.service.name);

  const root = { ...named(bucket.name), service, fullPath: bucket.fullPath };
  const dataModel = columns.length > 0 ? { columns } : undefined;

  await session.ensure('services/storageServices', service, body.service);
  const id = await session.ensure('containers', `${service}.${fqnOf(bucket.name)}`, sign(root));

  if (prefix === '') return sign({ ...root, dataModel });

  const parent = { id, type: 'container' };

  return sign({ ...named(prefix), service, parent, prefix: `/${prefix}`, fullPath, dataModel });
}

/** Newer servers skip a write whose hash is unchanged, so the hash must depend on the content. */
function sign(request: object): object {
  const content = JSON.stringify({ ...request, parent: undefined });

  return { ...request, sourceHash: SIGNATURE + digest(content) };
}

/** A container needs every column that is mapped to or from it. A table stored there gives types. */
async function mappedColumns(
  sourceView: SourceView,
  locations: string[],
): Promise<(location: string) => ColumnBody[]> {
  const into = await sourceView.edgesOf(locations, 'upstream');
  const outOf = await sourceView.edgesOf(locations, 'downstream');

  const storedTables = await sourceView.findTables(
    [...into.values(), ...outOf.values()]
      .flat()
      .filter(({ kind, columns }) => kind === 'LOCATION' && columns.length > 0)
      .flatMap(({ source, target }) => [nodeKey(source), nodeKey(target)]),
  );

  return (location) => {
    const sides = [
      ...(into.get(location) ?? []).map((edge) => [edge, 'target', 'source'] as const),
      ...(outOf.get(location) ?? []).map((edge) => [edge, 'source', 'target'] as const),
    ];
    const columns = new Map<string, Column>();

    for (const [edge, near, far] of sides) {
      const storedTable =
        edge.kind === 'LOCATION' ? storedTables.get(nodeKey(edge[far])) : undefined;
      const types = new Map(storedTable?.columns?.map(({ name, type }) => [name, type]));

      for (const { [near]: name } of edge.columns) {
        if (!columns.get(name.toLowerCase())?.type)
          columns.set(name.toLowerCase(), { name, type: types.get(name) ?? null, nullable: true });
      }
    }

    return withBrackets(toColumns([...columns.values()]));
  };
}
