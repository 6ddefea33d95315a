import { getOrCreate } from '../../../model/collections.js';
import type { Table } from '../../../model/inventory.js';
import type { View } from '../../../store/schema.js';
import { readTables } from '../../inventory/store/tables.js';
import { DraftTable } from './draft-table.js';
import { TablesByName } from './tables-by-name.js';

/** One name, with what it stood for before the script and what it stands for now. */
export interface Slot {
  /** For a name that cannot be completed, the name as it is written. */
  key: string;
  stored?: Table;
  /** The table that had the name, wherever the script has moved it since. */
  first?: DraftTable;
  current?: DraftTable;
  /** The line on which the name last lost its table or got a definition. */
  line?: number;
}

/** The tables that a script touches, as its statements so far would leave them. */
export class Draft {
  readonly slots = new Map<string, Slot>();
  readonly index: TablesByName;
  readonly #view: View;

  static async open(view: View): Promise<Draft> {
    return new Draft(view, await TablesByName.read(view));
  }

  private constructor(view: View, index: TablesByName) {
    this.#view = view;
    this.index = index;
  }

  async slotsAt(keys: string[]): Promise<Slot[]> {
    const unread = keys.filter((key) => !this.slots.has(key));
    const tables = await readTables(this.#view, unread);

    return keys.map((key) => getOrCreate(this.slots, key, () => toSlot(key, tables.get(key))));
  }

  async slotAt(key: string): Promise<Slot> {
    const [slot = { key }] = await this.slotsAt([key]);

    return slot;
  }

  /** For a statement that needs its table to exist, even though the map may not have it. */
  async occupiedSlotAt(key: string): Promise<Slot> {
    const slot = await this.slotAt(key);

    if (slot.current === undefined && slot.line === undefined) {
      slot.first = new DraftTable();
      slot.current = slot.first;
    }

    return slot;
  }

  put(slot: Slot, table: DraftTable | undefined, line: number): void {
    if (slot.current === undefined && table === undefined) return;

    slot.current = table;
    slot.line = line;
    if (table && !table.isTemporary) this.index.add(slot.key);
  }
}

function toSlot(key: string, stored: Table | undefined): Slot {
  if (stored === undefined) return { key };

  const table = new DraftTable(
    stored.columns?.map(({ name, type, partitionIndex }) => ({
      name,
      type,
      isPartition: partitionIndex !== undefined,
    })),
  );

  return { key, stored, first: table, current: table };
}
