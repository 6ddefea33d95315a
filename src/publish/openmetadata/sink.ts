import { z } from 'zod';
import { BatchRefused, type Sink, type SinkParts } from '../sink.js';
import { SinkServer } from '../sink-server.js';
import { OpenMetadataApi } from './api.js';
import type { OpenMetadataSettings } from './config.js';
import { containers } from './kinds/containers.js';
import { edges } from './kinds/edges.js';
import { databases, schemas } from './kinds/parents.js';
import { queries } from './kinds/queries.js';
import { foreignKeys, tables } from './kinds/tables.js';
import { tags } from './kinds/tags.js';
import { usage } from './kinds/usage.js';
import { isRefusal, mapOrRefuse } from './map-or-refuse.js';
import { Naming } from './naming.js';
import type { RecordKind } from './record-kind.js';
import { OpenMetadataSession } from './session.js';

/** In the order of sending: each kind refers only to those before it. */
const KINDS: RecordKind[] = [
  tags,
  databases,
  schemas,
  tables,
  foreignKeys,
  containers,
  edges,
  queries,
  usage,
];

/** Publishes to an OpenMetadata server through its REST API. */
export function openMetadataSink(settings: OpenMetadataSettings, parts: SinkParts): Sink {
  const api = new OpenMetadataApi(new SinkServer(settings.server, parts));
  const session = new OpenMetadataSession(api);
  const includes: Record<string, boolean> = settings.includes;

  return {
    listings: KINDS.filter(({ name }) => includes[name] ?? true).map(({ name, read }) => ({
      name,
      read: (sourceView, after) => read(sourceView, new Naming(settings, sourceView), after),
    })),
    holdsEverything: false,
    batchSize: 100,
    concurrency: 2,

    send: ({ listing, items }, mayRemove) => kindNamed(listing).send(session, items, mayRemove),
    canReturn: (listing) => kindNamed(listing).canReturn === true,
    presumedMemo: (listing, body) => kindNamed(listing).presumedMemo?.(body),

    // A null memo means that lakemap changed nothing on the server.
    isRetractable: (listing, earlier) => earlier !== null && 'retract' in kindNamed(listing),
    holdsSql: (listing, { earlier }) => earlier !== null && 'eraseSql' in kindNamed(listing),

    async retract({ listing, items }) {
      const gone = items.map(({ earlier }) => earlier).filter((memo) => memo !== null);

      throwIfRefused((await kindNamed(listing).retract?.(session, gone as object[])) ?? []);
    },

    async eraseSql({ listing, items }) {
      const memos = await mapOrRefuse(items, async ({ earlier, sourceView }) =>
        kindNamed(listing).eraseSql?.(session, earlier as object, sourceView),
      );
      throwIfRefused(memos);

      return memos;
    },

    async check() {
      const about = await api.find('/system/version', z.object({ version: z.string() }));
      if (about === undefined) throw api.unrecognised({ status: 404 });

      // The version needs no token, so test the token with a read.
      api.read(await api.send('GET', '/tables?limit=1'), z.object({ data: z.array(z.unknown()) }));

      return `OpenMetadata ${about.version} takes the token.`;
    },
  };
}

function kindNamed(listing: string): RecordKind {
  const kind = KINDS.find(({ name }) => name === listing);
  if (kind) return kind;

  throw new Error(`The OpenMetadata sink has no listing named ${listing}.`);
}

function throwIfRefused(results: unknown[]): void {
  const refusal = results.find(isRefusal);
  if (refusal) throw new BatchRefused(refusal.refused);
}
