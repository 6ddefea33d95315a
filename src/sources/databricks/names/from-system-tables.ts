import { z } from 'zod';
import type { ConsumerListKind, InventoryRecord, SqlNameKind } from '../../../model/inventory.js';
import type { Cursor, Page } from '../../../model/reads.js';
import { originOf } from '../config/host-ids.js';
import type { ReadSettings, UnityConfig } from '../config/reads.js';
import type { QueryContext } from '../queries/fragments.js';
import { name, packedList, text } from '../rows/cells.js';
import { toFlatPages } from '../rows/pages.js';
import type { Row } from '../system-tables.js';
import {
  consumersQuery,
  NAMES_KEY,
  type NamesQuery,
  principalsQuery,
  workspacesQuery,
} from './queries.js';
import { toConsumersRecord, toNameRecord } from './records.js';

interface NamesRead {
  build: NamesQuery;
  parse(row: Row, reads: ReadSettings): InventoryRecord[];
}

const consumersRow = z.object({
  id: name,
  packed: packedList(
    z.object({ workspace_id: text, name: text, owner: text, is_deleted: z.boolean() }),
  ),
});

const workspaceRow = z.object({ id: name, url: text });
const principalRow = z.object({ id: name, name: z.string() });

const READS: Record<SqlNameKind, NamesRead> = {
  job_names: {
    build: consumersQuery('jobs', {
      id: 'job_id',
      name: 'name',
      // The last two are ids. Older rows have only those.
      owners: ['run_as_user_name', 'creator_user_name', 'run_as', 'creator_id'],
    }),
    parse: consumersParser('job_names'),
  },
  pipeline_names: {
    build: consumersQuery('pipelines', {
      id: 'pipeline_id',
      name: 'name',
      owners: ['run_as', 'created_by'],
    }),
    parse: consumersParser('pipeline_names'),
  },
  alert_names: {
    build: consumersQuery('alerts', {
      id: 'alert_id',
      name: 'display_name',
      owners: ['owned_by', 'run_as'],
    }),
    parse: consumersParser('alert_names'),
  },
  workspace_urls: { build: workspacesQuery, parse: toWorkspace },
  principal_names: { build: principalsQuery, parse: toPrincipal },
};

/** One statement reads a whole list. */
export async function* queryNames(
  context: QueryContext & UnityConfig,
  kind: SqlNameKind,
  after: Cursor | undefined,
): AsyncGenerator<Page<InventoryRecord>> {
  const { tables, relations, reads, pageSize } = context;
  const { build, parse } = READS[kind];

  yield* toFlatPages(tables.query(build(context, after), relations), {
    subject: kind,
    sortKey: NAMES_KEY,
    pageSize,
    parse: (row) => parse(row, reads),
  });
}

function consumersParser(kind: ConsumerListKind): NamesRead['parse'] {
  return (row, reads) => {
    const { id, packed } = consumersRow.parse(row);

    const listed = packed.map(({ workspace_id, name, owner, is_deleted }) => ({
      workspace: workspace_id,
      name,
      owner,
      isDeleted: is_deleted,
    }));

    return [toConsumersRecord(kind, id, listed, reads)];
  };
}

/** Links are built on this address, so anything but a web address is dropped. */
function toWorkspace(row: Row): InventoryRecord[] {
  const { id, url } = workspaceRow.parse(row);
  const origin = originOf(url?.trim() ?? '') ?? '';

  return /^https?:\/\//.test(origin) ? [toNameRecord('workspace_urls', id, { id, origin })] : [];
}

function toPrincipal(row: Row): InventoryRecord[] {
  const principal = principalRow.parse(row);

  return [toNameRecord('principal_names', principal.id, principal)];
}
