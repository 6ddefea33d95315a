import type { Tag } from '../../../model/inventory.js';
import type { Cursor } from '../../../model/reads.js';
import { byName, identity } from '../api.js';
import { fqnOf, named } from '../fqn.js';
import { classify } from '../labels.js';
import { mapOrRefuse } from '../map-or-refuse.js';
import { concatPages, type RecordKind } from '../record-kind.js';

const TAG_KINDS = [
  'catalog_tags',
  'schema_tags',
  'table_tags',
  'storage_tags',
  'column_tags',
] as const;

/** The server requires a description. */
const description = 'Published by lakemap.';

/** People and other tools share these tags, so lakemap creates missing ones and changes none. */
export const tags: RecordKind<[classification: string, tag: string], null> = {
  name: 'tags',

  async *read(sourceView, _naming, after) {
    const streams = TAG_KINDS.map(
      (kind) => (from: Cursor | undefined) => sourceView.list(kind, from),
    );

    for await (const { items, cursor } of concatPages<{ content: Tag[] }>(streams, after)) {
      const found = items.flatMap(({ content }) => content.map(classify));

      yield { items: found.map((body) => ({ key: `tag ${fqnOf(...body)}`, body })), cursor };
    }
  },

  send: (session, changes) =>
    mapOrRefuse(changes, async ({ body: [group, tag] }) => {
      const { api } = session;
      const classification = fqnOf(group);

      await session.ensure('classifications', classification, { ...named(group), description });

      if (!(await api.find(byName('tags', fqnOf(group, tag)), identity))) {
        await api.put('tags', { ...named(tag), description, classification });
      }

      return { accepted: null };
    }),
};
