import { isKind } from '../../../model/errors.js';
import { parseTableName } from '../../../model/names.js';
import type { Ddl, TableDefinition } from '../../../sql/ddl/ddl.js';
import { SqlError } from '../../../sql/lineage.js';
import { type TableReference, writtenName } from '../../../sql/names.js';
import { readDefinition } from './definitions.js';
import type { Draft, Slot } from './draft.js';
import { type DraftDefinition, DraftTable } from './draft-table.js';
import { type NameResolver, onlyOne } from './name-resolver.js';

/** Applies a script's statements to a draft, in order. */
export class DryRun {
  readonly blindSpots: string[] = [];
  /** Tables that a statement needs, but that neither the map nor an earlier statement has. */
  readonly unknownTables = new Set<string>();
  readonly #draft: Draft;
  readonly #names: NameResolver;

  constructor(draft: Draft, names: NameResolver) {
    this.#draft = draft;
    this.#names = names;
  }

  async apply(ddl: Ddl, line: number): Promise<void> {
    switch (ddl.kind) {
      case 'use':
        return this.#names.use(ddl);
      case 'define':
        return this.#define(ddl, line);
      case 'drop':
        return this.#drop(ddl, line);
      case 'drop_all':
        return this.#dropAll(ddl, line);
      case 'opaque':
        this.blindSpots.push(`What the ${ddl.keywords} on line ${line} breaks was not checked.`);
        return;
      default:
        return this.#alter(ddl, line);
    }
  }

  #existing(table: TableReference): Promise<Slot> {
    return this.#draft.occupiedSlotAt(this.#names.keyOf(table));
  }

  /** The draft assumes a table wherever the script names one, so a misspelt name would pass. */
  #noteIfUnknown({ key, stored, first, current }: Slot): void {
    const isAssumed = stored === undefined && first !== undefined && current === first;

    if (isAssumed && first.definition === undefined) this.unknownTables.add(key);
  }

  async #drop(ddl: Extract<Ddl, { kind: 'drop' }>, line: number): Promise<void> {
    const slot = await this.#existing(ddl.table);

    if (!ddl.mayBeMissing) this.#noteIfUnknown(slot);
    this.#draft.put(slot, undefined, line);
  }

  async #dropAll(place: Extract<Ddl, { kind: 'drop_all' }>, line: number): Promise<void> {
    const slots = await this.#draft.slotsAt(this.#names.keysIn(place));

    for (const slot of slots) this.#draft.put(slot, undefined, line);

    if (slots.length === 0) {
      const name = [place.catalog, place.schema].filter(Boolean).join('.');

      this.blindSpots.push(`Line ${line} drops ${name}, in which the map has no tables.`);
    }
  }

  async #alter(
    ddl: Extract<Ddl, { kind: 'rename' | 'edit_columns' | 'replace_columns' }>,
    line: number,
  ): Promise<void> {
    // Adding a column breaks nothing, whichever table is meant.
    const onlyAdds = ddl.kind === 'edit_columns' && ddl.edits.every(({ kind }) => kind === 'add');
    if (onlyAdds && this.#names.candidates(ddl.table).length > 1) return;

    const slot = await this.#existing(ddl.table);
    const table = slot.current;

    if (!onlyAdds) this.#noteIfUnknown(slot);

    if (table === undefined) {
      this.blindSpots.push(
        `Line ${line} alters ${slot.key}, which is gone since line ${slot.line}.`,
      );
    } else if (ddl.kind === 'edit_columns') {
      for (const edit of ddl.edits) table.edit(edit, line);
    } else if (ddl.kind === 'replace_columns') {
      const partitions = [...table.columns.values()].filter(({ isPartition }) => isPartition);

      table.define({ columns: [...partitions, ...ddl.columns] });
      this.#draft.put(slot, table, line);
    } else {
      const key = table.isTemporary
        ? writtenName(ddl.to)
        : this.#names.renamedKey(slot.key, ddl.to);

      this.#draft.put(slot, undefined, line);
      this.#draft.put(await this.#draft.slotAt(key), table, line);
    }
  }

  async #define(ddl: TableDefinition, line: number): Promise<void> {
    const slot = await this.#slotToDefine(ddl);
    if (slot === undefined) return;

    const definition = await readDefinition(ddl, slot.key, this.#draft, this.#names).catch(
      (error: unknown): DraftDefinition => {
        // A new table breaks nothing, so it need not be understood.
        const isNew = ddl.isTemporary || (ddl.ifExists !== 'replace' && slot.first === undefined);
        if (isNew && (error instanceof SqlError || isKind(error, 'usage')))
          return { columns: undefined };

        throw error;
      },
    );

    const table = slot.current ?? new DraftTable();

    table.isTemporary ||= ddl.isTemporary;
    table.define(definition);
    this.#draft.put(slot, table, line);
  }

  /** Undefined if the statement leaves an existing table as it is. */
  async #slotToDefine({
    table,
    ifExists,
    isTemporary,
  }: TableDefinition): Promise<Slot | undefined> {
    if (isTemporary) return this.#draft.slotAt(writtenName(table));

    const keys = this.#names.lastingCandidates(table);
    if (ifExists === 'replace')
      return this.#draft.occupiedSlotAt(onlyOne(writtenName(table), keys));

    const [key = '', another] = keys;
    const slot = await this.#draft.slotAt(key);
    if (another === undefined && slot.current === undefined) return slot;

    // For the CREATE to succeed, a short name must mean none of the tables that end in it.
    const completed = this.#names.completed(table);

    return ifExists === 'fail' && parseTableName(completed) === undefined
      ? this.#draft.slotAt(completed)
      : undefined;
  }
}
