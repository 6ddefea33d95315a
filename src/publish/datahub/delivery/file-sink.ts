import { FileOutput } from '../../file-output.js';
import type { Sink, SinkParts } from '../../sink.js';
import type { DataHubFileSettings } from '../config/sink.js';
import { queryErasure } from './erasure.js';
import { type Outgoing, outgoingListings } from './outgoing.js';
import { additions, membersOf, patchOf } from './patches.js';
import {
  eventWrites,
  fileForm,
  type Proposal,
  proposal,
  type Subject,
  softDeletion,
  systemMetadataOf,
  wholeAspect,
  wireForm,
} from './proposals.js';

/** The entity to soft-delete on retraction, if lakemap owns it. */
interface Memo {
  owned?: Subject | undefined;
}

/** Writes one JSON array of proposals, which DataHub's `file` source can load. */
export function fileSink(settings: DataHubFileSettings, { home }: SinkParts): Sink<Outgoing, Memo> {
  const file = new FileOutput(settings.path, home);
  const form = settings.nestsJson ? wireForm : fileForm;
  const metadata = systemMetadataOf(settings.pipeline);
  let separator = '\n';

  const write = async (proposals: Proposal[]): Promise<void> => {
    if (proposals.length === 0) return;

    const lines = proposals.map((each) => JSON.stringify(form(each, metadata)));

    await file.write(separator + lines.join(',\n'));
    separator = ',\n';
  };

  return {
    listings: outgoingListings(settings.pipeline.transformers),
    holdsEverything: true,
    batchSize: 200,
    concurrency: 1,
    check: () => file.check(),
    isRetractable: (_listing, { owned }) => owned !== undefined,
    // A query's key is its URN. The key of its usage has a space and a day after the URN.
    holdsSql: (_listing, { key }) => /^urn:li:query:\S+$/.test(key),

    async open() {
      await file.open();
      await file.write('[');
    },

    async send({ items }) {
      await write(items.flatMap(({ body }) => proposalsOf(body)));

      return items.map(({ body: { urn, type, isOwned } }) => ({
        accepted: { owned: isOwned ? { urn, type } : undefined },
      }));
    },

    retract: ({ items }) =>
      write(items.flatMap(({ earlier }) => earlier.owned ?? []).map(softDeletion)),

    async eraseSql({ items }) {
      await write(items.flatMap(({ key }) => queryErasure(key)));

      return items.map(({ earlier }) => earlier);
    },

    async close(isWhole) {
      if (isWhole) await file.write('\n]\n');

      await file.close(isWhole);
    },
  };
}

function proposalsOf(entity: Outgoing): Proposal[] {
  const aspects = Object.entries(entity.aspects).flatMap(([name, aspect]) => {
    if (!entity.incremental.includes(name)) return wholeAspect(entity, name, aspect);

    const patch = additions(membersOf(name, aspect));

    return patch.length > 0 ? proposal(entity, 'PATCH', name, patchOf(name, patch, 'keyed')) : [];
  });

  return [...aspects, ...eventWrites(entity)];
}
