import { LakemapError } from '../../../model/errors.js';
import { keyOf, parseTableName } from '../../../model/names.js';
import { type TableReference, writtenName } from '../../../sql/names.js';
import { listedBriefly } from '../../../text/phrases.js';
import type { Draft } from './draft.js';
import type { PartialName } from './tables-by-name.js';

type Defaults = Omit<PartialName, 'table'>;

/** Finds the keys that a script's names mean, through its USE statements and then the map. */
export class NameResolver {
  readonly #draft: Draft;
  readonly #givenCatalog: string | undefined;
  #defaults: Defaults = {};

  constructor(draft: Draft, defaults: Defaults) {
    this.#draft = draft;
    this.#givenCatalog = defaults.catalog?.toLowerCase();
    this.use(defaults);
  }

  use({ catalog, schema }: Defaults): void {
    this.#defaults = {
      catalog: catalog?.toLowerCase() ?? this.#defaults.catalog,
      schema: schema?.toLowerCase() ?? this.#defaults.schema,
    };
  }

  /** Every key that a name could mean. There is always at least one. */
  candidates(reference: TableReference): string[] {
    const written = writtenName(reference);
    const isTemporary = this.#draft.slots.get(written)?.current?.isTemporary;

    return isTemporary ? [written] : this.lastingCandidates(reference);
  }

  /** The same for a CREATE, from which a temporary view does not hide a table. */
  lastingCandidates(reference: TableReference): string[] {
    const completed = this.completed(reference);
    if ('path' in reference) return [completed];

    if (reference.parts.length > 3)
      throw new LakemapError(
        'usage',
        `${completed} has too many parts. Write catalog.schema.table.`,
      );

    if (this.#draft.slots.get(completed)?.current?.isTemporary === false) return [completed];

    const [table, schema = this.#defaults.schema, catalog = this.#defaults.catalog] =
      reference.parts.toReversed();
    const found = this.#draft.index.find({ catalog, schema, table }, this.#givenCatalog);

    return found.length > 0 ? found.map(keyOf) : [completed];
  }

  keyOf(reference: TableReference): string {
    return onlyOne(writtenName(reference), this.candidates(reference));
  }

  /** The name with as much as the defaults add to it. */
  completed(reference: TableReference): string {
    return writtenName(reference, this.#defaults);
  }

  /** What the defaults do not say of a table's new name, its old one does. */
  renamedKey(oldKey: string, to: TableReference): string {
    const old = parseTableName(oldKey);
    if (old === undefined || 'path' in to || to.parts.length > 2) return this.keyOf(to);

    return writtenName(to, { catalog: old.catalog, schema: this.#defaults.schema ?? old.schema });
  }

  /** The keys of the tables in a schema or a catalog. */
  keysIn({ catalog = this.#defaults.catalog, schema }: Defaults): string[] {
    const tables = this.#draft.index.find({ catalog, schema }, this.#givenCatalog);
    const places = new Set(tables.map((table) => keyOf({ catalog: table.catalog, schema })));

    onlyOne(schema ?? catalog ?? '', [...places]);

    return tables.map(keyOf);
  }
}

export function onlyOne(written: string, keys: string[]): string {
  if (keys.length <= 1) return keys[0] ?? written;

  throw new LakemapError(
    'usage',
    `${written} could be any of ${listedBriefly(keys, 5)}. Name it in full, or give --catalog and --schema.`,
  );
}
