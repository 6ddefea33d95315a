import { uniqBy } from 'es-toolkit/array';
import { keyOf } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import type { OwnedTable } from '../inventory/store/owners.js';
import { readRecords } from '../inventory/store/records.js';
import { AccessReader } from './access-reader.js';
import type { Audience } from './audience.js';
import type { Ability, TableAccess } from './effective.js';
import type { PrincipalSets } from './principal-sets.js';

export type TableAudiences = Record<Ability, Audience> & Omit<TableAccess, 'entries'>;

/** Reads the audiences of very many tables. Those that must have the same ones share one object. */
export class AudienceReader {
  readonly #view: View;
  readonly #access: AccessReader;
  readonly #known = new Map<string, TableAudiences>();

  private constructor(view: View, access: AccessReader) {
    this.#view = view;
    this.#access = access;
  }

  static async open(view: View, sets: PrincipalSets): Promise<AudienceReader> {
    return new AudienceReader(view, await AccessReader.open(view, sets));
  }

  /** By the tables' keys. */
  async read(tables: ReadonlyMap<string, OwnedTable>): Promise<Map<string, TableAudiences>> {
    const grants = await readRecords(this.#view, 'table_grants', [...tables.keys()]);

    const described = [...tables].map(([key, table]) => {
      const { name, owner, sources } = table;
      const own = grants.get(key)?.map(({ content }) => content);

      return {
        key,
        table,
        basis: JSON.stringify([name.catalog, name.schema, owner, sources, own]),
      };
    });

    const unknown = uniqBy(described, ({ basis }) => basis).filter(
      ({ basis }) => !this.#known.has(basis),
    );
    const access = await this.#access.read(unknown.map(({ table }) => table));

    for (const { table, basis } of unknown)
      this.#known.set(basis, this.#audiencesOf(access.get(keyOf(table.name)) as TableAccess));

    return new Map(
      described.map(({ key, basis }) => [key, this.#known.get(basis) as TableAudiences]),
    );
  }

  #audiencesOf(access: TableAccess): TableAudiences {
    return {
      read: this.#access.audienceOf(access, 'read'),
      write: this.#access.audienceOf(access, 'write'),
      is_complete: access.is_complete,
      caveats: access.caveats,
    };
  }
}
