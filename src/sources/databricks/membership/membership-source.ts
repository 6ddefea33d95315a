import type { InventoryRecord } from '../../../model/inventory.js';
import type { Principal } from '../../../model/principals.js';
import { type Access, inventoryProbe } from '../../../model/probe.js';
import type { Cursor, Page } from '../../../model/reads.js';
import type { SourceReader } from '../../reader.js';
import type { RelationName } from '../relations.js';
import type { RelationStatuses } from '../system-tables.js';

/** Where a source's groups and their members come from. */
export interface MembershipSource {
  /** The relations to probe for it, along with the system tables. */
  readonly relations: RelationName[];
  access(relations: RelationStatuses): Promise<Access>;
  /** It fails only with `denied` or `missing`, so that the rest of the source is still read. */
  read(
    relations: RelationStatuses,
    after: Cursor | undefined,
  ): AsyncIterable<Page<InventoryRecord>>;
}

export const NO_MEMBERSHIP: MembershipSource = {
  relations: [],
  access: async () => ({ state: 'off' }),
  async *read() {},
};

const CURE = 'Check that this source reaches the workspace and signs in as one of its admins.';

/** The reader of a source that has groups and their members, and no tables. */
export function membershipOnlyReader(membership: MembershipSource): SourceReader {
  return {
    async probe() {
      const found = await membership.access({});
      const group_membership = 'cure' in found ? { ...found, cure: CURE } : found;

      return inventoryProbe({ access: { tables: { state: 'off' }, group_membership } });
    },

    async *readInventory({ kind }, after) {
      if (kind === 'group_membership') yield* membership.read({}, after);
    },
  };
}

export function toMembershipRecord(content: Principal): InventoryRecord {
  return {
    kind: 'group_membership',
    name: { catalog: '' },
    part: JSON.stringify([content.type, content.id, content.name]),
    content,
  };
}
