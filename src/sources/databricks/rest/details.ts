import { featureLabel } from '../../../model/features.js';
import type { Grant, InventoryRecord, Keys } from '../../../model/inventory.js';
import { fullName, type ObjectName } from '../../../model/names.js';
import { countedWarning, type Note, warning } from '../../../model/notes.js';
import { GRANTS_DENIED } from '../../../model/principals.js';
import { sourceName } from '../map-names.js';
import { askEach } from './ask-each.js';
import { getObject, listGrants } from './calls.js';
import type { RestContext } from './listings.js';
import { toGrants, toKeys } from './replies.js';

/** What the API gives only for one object at a time. */
export type DetailKind = 'keys' | 'catalog_grants' | 'schema_grants' | 'table_grants';

export const GRANTS_CURE =
  'Ask for READ METADATA or MANAGE on the catalogs, or set include_grants: false.';

const GRANTS = { what: 'grants', code: GRANTS_DENIED, cure: GRANTS_CURE };

/** How a warning speaks of each kind. */
const WORDING = {
  keys: {
    unit: 'table',
    what: 'keys',
    code: 'keys_denied',
    cure: 'Ask for BROWSE on the catalog.',
  },
  catalog_grants: { unit: 'catalog', ...GRANTS },
  schema_grants: { unit: 'schema', ...GRANTS },
  table_grants: { unit: 'table', ...GRANTS },
};

/** An object that cannot be asked about keeps what an earlier run read. */
export async function readDetails(
  { client, reads }: RestContext,
  kind: DetailKind,
  names: ObjectName[],
): Promise<{ items: InventoryRecord[]; notes: Note[] }> {
  const ask = async (name: ObjectName): Promise<Keys | Grant[] | undefined> =>
    kind === 'keys'
      ? toKeys(await client.get(getObject(sourceName(name, reads))), reads)
      : toGrants(await client.all(listGrants(sourceName(name, reads))));

  const { unit, what, code, cure } = WORDING[kind];
  const label = kind === 'keys' ? featureLabel(kind) : what;
  const denial = `whose ${what} were denied, so any that an earlier run read are kept. ${cure}`;

  const items: InventoryRecord[] = [];
  const notes: Note[] = [];

  for (const [name, answer] of await askEach(client, names, ask)) {
    if (answer.state === 'given' && answer.value !== undefined) {
      items.push({ kind, name, content: answer.value } as InventoryRecord);
    }

    if (answer.state === 'denied' || answer.state === 'failed') {
      const content = kind === 'keys' ? { primaryKey: null, foreignKeys: [] } : [];
      const failure = `${fullName(name)} keeps its earlier ${label}. ${answer.error.message}`;
      const fault = answer.state === 'failed' ? failure : undefined;

      items.push({ kind, name, content, isIncomplete: true, fault } as InventoryRecord);
      notes.push(fault ? warning('object_unread', fault) : countedWarning(code, 1, unit, denial));
    }
  }

  return { items, notes };
}
