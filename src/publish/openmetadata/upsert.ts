import type { Change, Receipt } from '../sink.js';
import { byName } from './api.js';
import { putInBulk } from './bulk.js';
import { type Curated, curated, curatedTable, type Mark, patchFor, revise } from './curation.js';
import { each } from './each.js';
import type { RecordKind } from './kind.js';
import type { OpenMetadataSession } from './session.js';

export interface Described {
  fqn: string;
  request: Curated;
  /** The part of the request that is lakemap's, where it carries back some of the server's. */
  own?: Curated;
  /** What to send instead if the request is refused. */
  fallback?: Curated | undefined;
}

export interface Published {
  fqn: string;
  marks: Mark[];
}

/** How a database, a schema or a table is taken back. The server keeps it as it was, but hidden. */
export function softlyDeleted(
  collection: string,
): Pick<RecordKind<{ fqn: string }, Published>, 'retract' | 'canReturn' | 'presumedMemo'> {
  return {
    retract: ({ api }, gone) => each(gone, ({ fqn }) => api.deleteSoftly(collection, fqn)),
    canReturn: true,
    presumedMemo: ({ fqn }) => ({ fqn, marks: [] }),
  };
}

/** Writes databases, schemas or tables, and then takes off what was lakemap's and no longer holds. */
export async function upsert(
  session: OpenMetadataSession,
  collection: string,
  changes: Change<Described, Published>[],
  mayRemove: boolean,
): Promise<Receipt<Published>[]> {
  const { api } = session;
  const taken = await putInBulk(
    session,
    collection,
    changes.map(({ body }) => body),
  );

  return each(changes, async ({ body, earlier }) => {
    const { fqn, request, own = request, fallback } = body;
    if (!taken.has(fqn)) {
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
