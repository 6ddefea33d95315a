import type { NamedConsumer } from '../../../model/consumer-names.js';
import type {
  ConsumerListKind,
  InventoryContent,
  InventoryRecord,
  NameKind,
} from '../../../model/inventory.js';
import type { ReadSettings } from '../config/reads.js';
import { inCanonicalOrder } from '../rows/inventory.js';

export function toNameRecord<Kind extends NameKind>(
  kind: Kind,
  id: string,
  content: InventoryContent[Kind],
): InventoryRecord {
  return { kind, name: { catalog: '' }, part: id, content } as InventoryRecord;
}

export function toConsumersRecord(
  kind: ConsumerListKind,
  id: string,
  listed: NamedConsumer[],
  { includeOwners }: ReadSettings,
): InventoryRecord {
  const consumers = listed.map((each) => (includeOwners ? each : { ...each, owner: null }));

  return toNameRecord(kind, id, { id, consumers: inCanonicalOrder(consumers) });
}
