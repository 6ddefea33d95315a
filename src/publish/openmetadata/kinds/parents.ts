import { LakemapError } from '../../../model/errors.js';
import { keyOf, type ObjectName } from '../../../model/names.js';
import type { Cursor, Page } from '../../../model/reads.js';
import { BatchRefused } from '../../sink.js';
import type { SourceView } from '../../source-view.js';
import { named, quoted } from '../fqn.js';
import { toLabels } from '../labels.js';
import type { Service } from '../naming.js';
import { concatPages, type RecordKind } from '../record-kind.js';
import type { OpenMetadataSession } from '../session.js';
import { type EntityBody, type EntityMemo, softlyDeleted, upsert } from '../upsert.js';

export const databases: RecordKind<EntityBody & { service: Service }, EntityMemo> = {
  name: 'databases',

  async *read(sourceView, naming, after) {
    for await (const { items, cursor } of namesIn(sourceView, ['catalogs', 'schemas'], after)) {
      const names = [...new Set(items.map(({ name }) => name.catalog))];
      const keys = names.map((catalog) => keyOf({ catalog }));

      const described = await sourceView.recordsOf('catalogs', keys);
      const tags = await sourceView.recordsOf('catalog_tags', keys);

      const records = names.map((catalog) => {
        const { service, name } = naming.database(catalog);
        const fqn = naming.fqn({ catalog });

        const request = {
          ...named(name),
          service: quoted(service.name),
          description: described.get(keyOf({ catalog }))?.comment || undefined,
          tags: toLabels(tags.get(keyOf({ catalog }))),
        };

        return { key: `database ${fqn}`, body: { fqn, request, service } };
      });

      yield { items: records, cursor };
    }
  },

  async send(session, changes, mayRemove) {
    for (const { body } of changes) await ensureService(session, body.service);

    return upsert(session, 'databases', changes, mayRemove);
  },

  ...softlyDeleted('databases'),
};

export const schemas: RecordKind<EntityBody, EntityMemo> = {
  name: 'schemas',

  async *read(sourceView, naming, after) {
    for await (const { items, cursor } of namesIn(sourceView, ['schemas'], after)) {
      const names = new Map(
        items.map(({ name: { catalog, schema = '' } }) => [
          naming.fqn({ catalog, schema }),
          { catalog, schema },
        ]),
      );
      const keys = [...names.values()].map(keyOf);

      const described = await sourceView.recordsOf('schemas', keys);
      const tags = await sourceView.recordsOf('schema_tags', keys);

      const records = [...names].map(([fqn, name]) => {
        const request = {
          ...named(name.schema),
          database: naming.fqn({ catalog: name.catalog }),
          description: described.get(keyOf(name))?.comment || undefined,
          tags: toLabels(tags.get(keyOf(name))),
        };

        return { key: `schema ${fqn}`, body: { fqn, request } };
      });

      yield { items: records, cursor };
    }
  },

  send: (session, changes, mayRemove) => upsert(session, 'databaseSchemas', changes, mayRemove),

  ...softlyDeleted('databaseSchemas'),
};

/** An export may not list its catalogs and schemas, so they are also taken from table names. */
function namesIn(
  sourceView: SourceView,
  kinds: ('catalogs' | 'schemas')[],
  after: Cursor | undefined,
): AsyncIterable<Page<{ name: ObjectName }>> {
  const listed = kinds.map((kind) => (from: Cursor | undefined) => sourceView.list(kind, from));

  return concatPages<{ name: ObjectName }>(
    [...listed, (from) => sourceView.tableNames(from)],
    after,
  );
}

/** Nothing can be published without the service. It is given no connection, and so no secret. */
async function ensureService(session: OpenMetadataSession, service: Service): Promise<void> {
  try {
    await session.ensure('services/databaseServices', quoted(service.name), service);
  } catch (error) {
    if (!(error instanceof BatchRefused)) throw error;

    throw new LakemapError(
      'invalid',
      `The service ${service.name} could not be found or made (${error.message}). Check the sink's server, and what its token may do.`,
    );
  }
}
