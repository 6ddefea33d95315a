import { AudienceReader } from '../features/access/audience-reader.js';
import { PrincipalSets } from '../features/access/principal-sets.js';
import { reportUse } from '../features/consumers/consumer-report.js';
import { UseReader } from '../features/consumers/use-reader.js';
import { readSizes } from '../features/inventory/sizes.js';
import { listRecords, readRecords } from '../features/inventory/store/records.js';
import { listWholeTables } from '../features/inventory/store/tables.js';
import { groupBy } from '../model/collections.js';
import { tidyTypeText } from '../model/data-types.js';
import { GRANT_KINDS } from '../model/inventory.js';
import { fullName } from '../model/names.js';
import { tagText } from '../model/tags.js';
import { isoTime } from '../model/time.js';
import { sortedUnique } from '../text/phrases.js';
import { dumpTable } from './dump-table.js';

export const tables = dumpTable({
  description: 'A table or view',
  columns: {
    full_name: ['VARCHAR'],
    catalog: ['VARCHAR'],
    schema: ['VARCHAR'],
    name: ['VARCHAR'],
    table_type: ['VARCHAR'],
    format: ['VARCHAR'],
    owner: ['VARCHAR'],
    comment: ['VARCHAR'],
    storage_path: ['VARCHAR'],
    tags: ['VARCHAR[]', 'its own, as `key` or `key=value`'],
    column_count: ['BIGINT', 'null if unknown'],
    bytes: ['BIGINT', 'null if unknown'],
    created_at: ['TIMESTAMPTZ'],
    updated_at: ['TIMESTAMPTZ'],
    last_read: ['TIMESTAMPTZ', 'null if none was seen, which does not make it unused'],
    last_write: ['TIMESTAMPTZ'],
    access_is_complete: ['BOOLEAN', 'if not, more may reach it than `grants` shows'],
  },

  async *pages(view) {
    const uses = new UseReader(view);
    const audiences = await AudienceReader.open(view, new PrincipalSets());

    for await (const page of listWholeTables(view)) {
      const keys = [...page.keys()];
      const [useOf, sizes] = [await uses.read(keys), await readSizes(view, page)];
      const tags = await readRecords(view, 'table_tags', keys);
      const access = await audiences.read(page);

      yield [...page].map(([key, table]) => ({
        ...table,
        ...table.name,
        full_name: fullName(table.name),
        name: table.name.table,
        table_type: table.type,
        storage_path: table.storagePath,
        tags: sortedUnique(tags.get(key)?.flatMap(({ content }) => content.map(tagText)) ?? []),
        column_count: table.columns?.length ?? null,
        bytes: sizes.get(key) ?? null,
        created_at: isoTime(table.createdAt),
        updated_at: isoTime(table.updatedAt),
        last_read: isoTime(useOf(key).lastRead),
        last_write: isoTime(useOf(key).lastWrite),
        access_is_complete: access.get(key)?.is_complete ?? false,
      }));
    }
  },
});

export const columns = dumpTable({
  description: 'A column',
  columns: {
    full_name: ['VARCHAR', 'its table'],
    position: ['BIGINT', 'from 0'],
    name: ['VARCHAR'],
    type_name: ['VARCHAR'],
    nullable: ['BOOLEAN'],
    comment: ['VARCHAR'],
    tags: ['VARCHAR[]'],
  },

  async *pages(view) {
    for await (const page of listWholeTables(view)) {
      const records = await readRecords(view, 'column_tags', [...page.keys()]);

      yield [...page].flatMap(([key, table]) => {
        const full_name = fullName(table.name);
        const tags = records.get(key)?.flatMap(({ content }) => content) ?? [];
        const byColumn = groupBy(tags, ({ column }) => column.toLowerCase());

        return (table.columns ?? []).map(({ name, type, nullable, comment = null }, position) => ({
          full_name,
          position,
          name,
          type_name: type && tidyTypeText(type),
          nullable,
          comment,
          tags: sortedUnique(byColumn.get(name.toLowerCase())?.map(tagText) ?? []),
        }));
      });
    }
  },
});

export const consumers = dumpTable({
  description: "A job's, dashboard's or person's reads of a table, or its writes",
  columns: {
    full_name: ['VARCHAR', 'the table'],
    role: ['VARCHAR', '`read` or `write`'],
    kind: ['VARCHAR'],
    id: ['VARCHAR'],
    workspace: ['VARCHAR'],
    name: ['VARCHAR'],
    owner: ['VARCHAR'],
    url: ['VARCHAR'],
    last_seen: ['TIMESTAMPTZ'],
    days: ['BIGINT', 'on how many it was seen'],
    through: ['VARCHAR[]', 'the views and aliases by which it gets there'],
    certainty: ['VARCHAR', '`sure` or `possible`'],
  },

  async *pages(view) {
    const uses = new UseReader(view);

    for await (const page of listWholeTables(view)) {
      const useOf = await uses.read([...page.keys()]);

      for (const [key, table] of page) {
        const { read_by, written_by } = await reportUse(view, table, useOf(key));
        const full_name = fullName(table.name);

        yield Object.entries({ read: read_by, write: written_by }).flatMap(([role, all]) =>
          all.map((consumer) => ({ ...consumer, full_name, role })),
        );
      }
    }
  },
});

export const grants = dumpTable({
  description: 'A privilege where it was granted, not where it is inherited',
  columns: {
    securable: ['VARCHAR', 'a catalog, `catalog.schema`, or a table'],
    level: ['VARCHAR', '`catalog`, `schema` or `table`'],
    principal: ['VARCHAR'],
    privilege: ['VARCHAR'],
  },

  async *pages(view) {
    for (const kind of GRANT_KINDS) {
      const level = kind.replace('_grants', '');

      for await (const { items } of listRecords(view, { kind })) {
        yield items.flatMap(({ name, content }) =>
          content.map((grant) => ({ ...grant, securable: fullName(name), level })),
        );
      }
    }
  },
});
