import type { Tag } from '../../../model/inventory.js';
import type { Cursor } from '../../../model/source.js';
import { byName, identity } from '../api.js';
import { each } from '../each.js';
import { fqnOf, named } from '../fqn.js';
import { inTurn, type RecordKind } from '../kind.js';
import { classify } from '../labels.js';

const TAG_KINDS = [
  'catalog_tags',
  'schema_tags',
  'table_tags',
  'storage_tags',
  'column_tags',
] as const;

/** The server requires one. */
const description = 'Published by lakemap.';

/** Tags are shared with people and other tools, so they are made if absent, and never changed. */
export const tags: RecordKind<[classification: string, tag: string], null> = {
  name: 'tags',

  async *read(estate, _naming, after) {
    const streams = TAG_KINDS.map((kind) => (from: Cursor | undefined) => estate.list(kind, from));

    for await (const { items, cursor } of inTurn<{ content: Tag[] }>(streams, after)) {
      const found = items.flatMap(({ content }) => content.map(classify));

      yield { items: found.map((body) => ({ key: `tag ${fqnOf(...body)}`, body })), cursor };
    }
  },

  send: (session, changes) =>
    each(changes, async ({ body: [group, tag] }) => {
      const { api } = session;
      const classification = fqnOf(group);

      await session.ensure('classifications', classification, { ...named(group), description });

      if (!(await api.find(byName('tags', fqnOf(group, tag)), identity))) {
        await api.put('tags', { ...named(tag), description, classification });
      }

      return { accepted: null };
    }),
};
