import { featureLabel } from '../../../model/features.js';
import type { InventoryContent, InventoryRecord } from '../../../model/inventory.js';
import { fullName, type ObjectName, withoutInstance } from '../../../model/names.js';
import { countedWarning, type Note, warning } from '../../../model/notes.js';
import { GRANTS_DENIED } from '../../../model/principals.js';
import type { ReadSettings } from '../config/reads.js';
import { askEach } from './ask-each.js';
import { getObject, listGrants } from './calls.js';
import type { RestClient } from './client.js';
import { toGrants, toKeys } from './replies.js';

/** What the API gives only for one object at a time. */
export type DetailKind = 'keys' | 'catalog_grants' | 'schema_grants' | 'table_grants';

export const GRANTS_CURE =
  'Ask for READ METADATA or MANAGE on the catalogs, or set include_grants: false.';

const UNITS: Record<DetailKind, string> = {
  keys: 'table',
  catalog_grants: 'catalog',
  schema_grants: 'schema',
  table_grants: 'table',
};

/** An object that cannot be asked about keeps what an earlier run read. */
export async function readDetails(
  client: RestClient,
  { kind, names, reads }: { kind: DetailKind; names: ObjectName[]; reads: ReadSettings },
): Promise<{ items: InventoryRecord[]; notes: Note[] }> {
  const answers = await askEach<ObjectName, InventoryContent[DetailKind] | undefined>(
    client,
    names,
    async (stored) => {
      const name = { ...stored, catalog: withoutInstance(stored.catalog, reads.filters.instance) };

      return kind === 'keys'
        ? toKeys(await client.get(getObject(name)), reads)
        : toGrants(await client.all(listGrants(name)));
    },
  );

  const items: InventoryRecord[] = [];
  const notes: Note[] = [];

  for (const [name, answer] of answers) {
    if (answer.state === 'given' && answer.value !== undefined) {
      items.push({ kind, name, content: answer.value } as InventoryRecord);
    }

    if (answer.state === 'denied' || answer.state === 'failed') {
      const content = kind === 'keys' ? { primaryKey: null, foreignKeys: [] } : [];

      const fault = answer.state === 'failed' ? failure(kind, name, answer.error) : undefined;

      items.push({ kind, name, content, isStandIn: true, fault } as InventoryRecord);
      notes.push(fault === undefined ? denial(kind) : warning('object_unread', fault));
    }
  }

  return { items, notes };
}

function denial(kind: DetailKind): Note {
  const [code, cure] =
    kind === 'keys'
      ? ['keys_denied', 'Ask for BROWSE on the catalog.']
      : [GRANTS_DENIED, GRANTS_CURE];
  const what = kind === 'keys' ? 'keys' : 'grants';

  return countedWarning(
    code,
    1,
    UNITS[kind],
    `whose ${what} were denied, so any that an earlier run read are kept. ${cure}`,
  );
}

function failure(kind: DetailKind, name: ObjectName, error: Error): string {
  return `${fullName(name)} keeps its earlier ${kind === 'keys' ? featureLabel('keys') : 'grants'}. ${error.message}`;
}
