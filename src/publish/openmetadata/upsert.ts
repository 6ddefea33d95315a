import type { ChangedRecord, Receipt } from '../sink.js';
import { byName } from './api.js';
import { putInBulk } from './bulk.js';
import {
  type Curated,
  curated,
  curatedTable,
  patchFor,
  revise,
  type WrittenFields,
} from './curation.js';
import { mapOrRefuse } from './map-or-refuse.js';
import type { RecordKind } from './record-kind.js';
import type { OpenMetadataSession } from './session.js';

export interface EntityBody {
  fqn: string;
  request: Curated;
  /** lakemap's part of the request, if the request also echoes some of the server's data. */
  own?: Curated;
  /** What to send instead if the request is refused. */
  fallback?: Curated | undefined;
}

export interface EntityMemo {
  fqn: string;
  marks: WrittenFields[];
}

/** Retracts a database, a schema or a table by soft deletion, which hides it but keeps its data. */
export function softlyDeleted(
  collection: string,
): Pick<RecordKind<{ fqn: string }, EntityMemo>, 'retract' | 'canReturn' | 'presumedMemo'> {
  return {
    retract: ({ api }, gone) => mapOrRefuse(gone, ({ fqn }) => api.deleteSoftly(collection, fqn)),
    canReturn: true,
    presumedMemo: ({ fqn }) => ({ fqn, marks: [] }),
  };
}

/** Writes databases, schemas or tables, then removes lakemap's outdated descriptions and tags. */
export async function upsert(
  session: OpenMetadataSession,
  collection: string,
  changes: ChangedRecord<EntityBody, EntityMemo>[],
  mayRemove: boolean,
): Promise<Receipt<EntityMemo>[]> {
  const { api } = session;
  const bodies = changes.map(({ body }) => body);
  const accepted = await putInBulk(session, collection, bodies);

  return mapOrRefuse(changes, async ({ body, earlier }) => {
    const { fqn, request, own = request, fallback } = body;
    if (!accepted.has(fqn)) {
      const { status } = await api.write('PUT', `/${collection}`, request, fallback ? [400] : []);
      if (status === 400) await api.write('PUT', `/${collection}`, fallback);
    }

    const { marks, owesRemovals, stale } = revise(own, earlier?.marks ?? [], mayRemove);

    if (stale.length > 0) {
      const current = await (own.columns
        ? api.find(byName(collection, fqn, 'fields=columns,tags'), curatedTable)
        : api.find(byName(collection, fqn, 'fields=tags'), curated));

      await api.patch(collection, fqn, patchFor(current ?? {}, own, stale));
    }

    return { accepted: { fqn, marks }, owesRemovals };
  });
}
