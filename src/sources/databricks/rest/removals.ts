import { z } from 'zod';
import type { InventoryRecord } from '../../../model/inventory.js';
import { fullName, isHiveCatalog, type TableName } from '../../../model/names.js';
import type { Answer, Cursor, InventoryRequest, Page } from '../../../model/reads.js';
import { ServiceFault } from '../../../network/service-fault.js';
import { sourceName } from '../map-names.js';
import { askEach } from './ask-each.js';
import { getObject, listGrants } from './calls.js';
import { recordsParser, WHOLE_TABLE } from './listed-records.js';
import type { RestContext } from './listings.js';
import { namedEntry, tableEntry, toKeys } from './replies.js';

const effectiveGrants = z.array(
  z.object({ privileges: z.array(z.object({ inherited_from_type: z.string().nullish() })) }),
);

/**
 * The API omits an empty list, so a damaged reply looks like one with nothing to list. After the
 * last page, this asks by name about each stored record that was not listed again. It keeps the
 * record unless the answer confirms its removal.
 */
export async function* withRemovalsConfirmed(
  pages: AsyncIterable<Page<InventoryRecord>>,
  { earlier }: InventoryRequest,
  after: Cursor | undefined,
  context: RestContext,
): AsyncGenerator<Page<InventoryRecord>> {
  let cursor = after ?? [''];

  for await (const page of pages) {
    cursor = page.cursor;
    yield page;
  }

  for await (const unseen of earlier?.unseen() ?? []) {
    const answers = await askEach(
      context.client,
      unseen.filter((record) => !isHiveCatalog(record.name.catalog) && !isEmpty(record)),
      (record) => isGone(record, context),
    );
    const items = answers.flatMap(([record, answer]) => keptUnlessConfirmed(record, answer));

    if (items.length > 0) yield { items, cursor };
  }
}

/** An empty record only marked keys or grants as unreadable, so its removal is not confirmed. */
function isEmpty({ kind, content }: InventoryRecord): boolean {
  return kind === 'keys'
    ? content.primaryKey === null && content.foreignKeys.length === 0
    : Array.isArray(content) && content.length === 0;
}

/** Whether a reply shows that an object no longer has this record. */
async function isGone(
  { kind, name: stored }: InventoryRecord,
  { client, reads }: RestContext,
): Promise<boolean> {
  const name = sourceName(stored, reads);

  switch (kind) {
    case 'catalogs':
    case 'schemas':
      await client.get(getObject(name));

      return false;
    case 'foreign_catalogs': {
      const { catalog_type: type } = namedEntry.parse(await client.get(getObject(name)));

      return type !== null && type !== 'FOREIGN_CATALOG';
    }
    case 'tables':
    case 'views':
    case 'profiles':
    case 'table_properties': {
      const entry = tableEntry.parse(await client.get(getObject(name)));

      return recordsParser([kind], reads)(stored as TableName, entry).length === 0;
    }
    case 'keys': {
      const reply = await client.get(getObject(name));

      // If the columns are there, the reply has not lost its lists.
      return Array.isArray(reply.columns) && toKeys(reply, reads) === undefined;
    }
    case 'catalog_grants':
    case 'schema_grants':
    case 'table_grants': {
      const privileges = effectiveGrants
        .parse(await client.all(listGrants(name, 'effective-permissions')))
        .flatMap((grant) => grant.privileges);

      return privileges.length > 0 && privileges.every((each) => each.inherited_from_type);
    }
    default:
      return true;
  }
}

function keptUnlessConfirmed(record: InventoryRecord, answer: Answer<boolean>): InventoryRecord[] {
  const { kind, name } = record;

  // A denial explains why an object is not listed. The fail-safe guards against losing too many.
  const isHidden = answer.state === 'denied' && !kind.endsWith('_grants');
  if (answer.state === 'gone' || isHidden || (answer.state === 'given' && answer.value)) return [];

  const what = kind.endsWith('_grants') ? 'the grants on ' : kind === 'keys' ? 'the keys of ' : '';
  const fault = `Databricks no longer lists ${what}${fullName(name)}, but no other reply confirms the removal. Check any proxy in front of the workspace. If it is real, run \`lakemap harvest --accept-removals\`.`;

  // Foreign catalogs are one list for the whole source, so only the whole list can be unread.
  if (kind === 'foreign_catalogs') throw new ServiceFault(fault);

  return [{ ...record, part: kind === 'profiles' ? WHOLE_TABLE : undefined, fault }];
}
