import { takeWhile } from 'es-toolkit/array';
import { listScopes, listSourceWideScopes } from '../../engine/scopes.js';
import { listSources, type SourceRecord } from '../../engine/source-records.js';
import { getOrCreate } from '../../model/collections.js';
import { keyOf, type ObjectName, type TableName } from '../../model/names.js';
import { principalKey } from '../../model/principals.js';
import type { Scope } from '../../model/run.js';
import type { View } from '../../store/schema.js';
import { sortedUnique } from '../../text/phrases.js';
import type { OwnedTable } from '../inventory/store/owners.js';
import { readRecords } from '../inventory/store/records.js';
import { Audience } from './audience.js';
import { gapsOf, membershipFaults, NO_SOURCE, offersGrants, unknownMembers } from './caveats.js';
import type { PrincipalDirectory } from './directory.js';
import type { Ability, AccessEntry, AccessOrigin, TableAccess } from './effective.js';
import { extendLayer, type Layer, NO_ACCESS, originsOn, type Securable } from './layers.js';
import { NOBODY, type PrincipalSet, PrincipalSets } from './principal-sets.js';
import { readNamespaces } from './securables.js';
import { cachedDirectory } from './stored-directory.js';

/** Works out who can read and write each table, as of one run. */
export class AccessReader {
  readonly directory: PrincipalDirectory;
  readonly sets: PrincipalSets;
  readonly #view: View;
  readonly #sources: Map<string, SourceRecord>;
  readonly #wideScopes: Scope[];
  readonly #granting: Set<string>;
  /** Sources with no tables, whose groups apply to the tables of every other source. */
  readonly #groupSources: string[];
  /** By the key of a catalog or a schema. */
  readonly #layers = new Map<string, Layer>();
  readonly #catalogScopes = new Map<string, Scope[]>();
  readonly #completeness = new Map<string, TableAccess>();
  readonly #unknownGroups = new Map<string, string[]>();
  readonly #membershipCaveats = new Map<string, string>();

  private constructor(
    view: View,
    sources: SourceRecord[],
    scopes: Scope[],
    directory: PrincipalDirectory,
    sets: PrincipalSets,
  ) {
    this.sets = sets;
    this.#view = view;
    this.#sources = new Map(sources.map((source) => [source.id, source]));
    this.#wideScopes = scopes;
    this.directory = directory;
    this.#groupSources = sources.filter(({ groupsOf }) => groupsOf).map(({ id }) => id);
    this.#granting = new Set(
      sources.filter((each) => offersGrants(each, scopes)).map(({ id }) => id),
    );
  }

  /** To compare the audiences of two runs, give both readers the same `sets`. */
  static async open(view: View, sets = new PrincipalSets()): Promise<AccessReader> {
    const scopes = await listSourceWideScopes(view);
    const directory = await cachedDirectory(view, scopes);

    return new AccessReader(view, await listSources(view), scopes, directory, sets);
  }

  /** Returns each table's access, by the table's key. */
  async read(tables: OwnedTable[]): Promise<Map<string, TableAccess>> {
    const securables = await this.#securablesOf(tables);

    return new Map(
      tables.map((table) => {
        const { is_complete, caveats } = this.#completenessOf(table);
        const securable = securables.get(table);
        const { entries } = securable
          ? extendLayer(this.#schemaLayerOf(table), securable, this.directory)
          : NO_ACCESS;

        return [
          keyOf(table.name),
          { entries, is_complete, caveats: [...caveats, ...this.#membershipCaveatsOf(entries)] },
        ];
      }),
    );
  }

  /** The grants and ownerships that reach one principal on each table, in their order. Undefined where grants are unavailable. */
  async readFor(principal: string, tables: OwnedTable[]): Promise<(AccessOrigin[] | undefined)[]> {
    const securables = await this.#securablesOf(tables);
    const chains = this.directory.chainsOf(principalKey(principal));

    return tables.map((table) => {
      const securable = securables.get(table);

      return securable && originsOn(this.#schemaLayerOf(table), securable, chains);
    });
  }

  audienceOf({ entries }: Pick<TableAccess, 'entries'>, ability: Ability): Audience {
    return new Audience(entries, ability, (principal) => this.sets.of(principal, this.directory));
  }

  /** Everyone in a group, including the members of nested groups. */
  membersOf(group: string): { name: string; email: string | null }[] {
    return this.directory
      .membersOf(principalKey(group))
      .map(({ name, email }) => ({ name, email }));
  }

  /** Who can read `copy` but not `original`, if it has more readers. Empty if either is incomplete. */
  extraReaders(copy: TableAccess, original: TableAccess): string[] {
    if (!copy.is_complete || !original.is_complete) return [];

    const [ofCopy, ofOriginal] = [this.#readersOf(copy), this.#readersOf(original)];
    const isWider =
      ofCopy < NOBODY || this.sets.namesIn(ofCopy).length > this.sets.namesIn(ofOriginal).length;

    return isWider ? this.sets.namesIn(ofCopy & ~ofOriginal) : [];
  }

  /** Who can read only by combining the privileges of several groups, none of which can read alone. */
  combinedReaders(access: TableAccess): string[] {
    const direct = access.entries
      .filter(({ read }) => read)
      .reduce((set, { principal }) => set | this.sets.of(principal, this.directory), NOBODY);

    return this.sets.namesIn(this.#readersOf(access) & ~direct);
  }

  #readersOf(access: TableAccess): PrincipalSet {
    return this.audienceOf(access, 'read').members;
  }

  /** Leaves out tables whose grants are unavailable, where even the owner would seem to lack USE SCHEMA. */
  async #securablesOf(tables: OwnedTable[]): Promise<Map<OwnedTable, Securable>> {
    const granted = tables.filter(({ sources }) => sources.some((id) => this.#granting.has(id)));
    const keys = granted.map(({ name }) => keyOf(name));

    await this.#loadParents(granted.map(({ name }) => name));

    const reports = await readRecords(this.#view, 'table_grants', keys);

    return new Map(
      granted.map((table, index) => {
        const grants = reports.get(keys[index] ?? '')?.flatMap(({ content }) => content) ?? [];

        return [table, { name: table.name, owner: table.owner, grants }];
      }),
    );
  }

  #schemaLayerOf({ name }: OwnedTable): Layer {
    return this.#layers.get(keyOf(schemaOf(name))) ?? NO_ACCESS;
  }

  async #loadParents(tables: TableName[]): Promise<void> {
    const unloaded = (names: ObjectName[]): ObjectName[] =>
      [...new Map(names.map((name) => [keyOf(name), name]))].flatMap(([key, name]) =>
        this.#layers.has(key) ? [] : name,
      );

    const schemas = unloaded(tables.map(schemaOf));
    const catalogs = unloaded(schemas.map(({ catalog }) => ({ catalog })));

    for (const catalog of await readNamespaces(this.#view, 'catalogs', catalogs)) {
      const { name } = catalog;

      this.#catalogScopes.set(keyOf(name), await listScopes(this.#view, undefined, name));
      this.#layers.set(keyOf(name), extendLayer(NO_ACCESS, catalog, this.directory));
    }

    for (const schema of await readNamespaces(this.#view, 'schemas', schemas)) {
      const catalog = this.#layers.get(keyOf({ catalog: schema.name.catalog })) ?? NO_ACCESS;

      this.#layers.set(keyOf(schema.name), extendLayer(catalog, schema, this.directory));
    }
  }

  /** Whether a table's grants are complete, and the caveats. One source that sees all is enough. */
  #completenessOf({ name: { catalog }, sources }: OwnedTable): TableAccess {
    return getOrCreate(this.#completeness, [catalog, ...sources].join('\n'), () => {
      const scopes = this.#catalogScopes.get(keyOf({ catalog })) ?? this.#wideScopes;

      const gaps = sources
        .flatMap((id) => this.#sources.get(id) ?? [])
        .map((source) => gapsOf(source, catalog, scopes));
      if (gaps.length === 0) gaps.push([NO_SOURCE]);

      const isComplete = gaps.some((each) => each.length === 0);
      const ofGroups = [...sources, ...this.#groupSources];
      const faults = membershipFaults(scopes.filter(({ source }) => ofGroups.includes(source)));
      const caveats = [...(isComplete ? [] : gaps.flat()), ...faults];

      return { entries: [], is_complete: isComplete, caveats: [...new Set(caveats)] };
    });
  }

  #membershipCaveatsOf(entries: AccessEntry[]): string[] {
    // Groups come first, and there can be many more individuals.
    const groups = takeWhile(entries, ({ type }) => type === 'group').flatMap(({ principal }) =>
      getOrCreate(this.#unknownGroups, principal, () => this.#unknownWithin(principal)),
    );
    if (groups.length === 0) return [];

    return [
      getOrCreate(this.#membershipCaveats, groups.join('\n'), () =>
        unknownMembers(sortedUnique(groups)),
      ),
    ];
  }

  #unknownWithin(group: string): string[] {
    return this.directory
      .unknownWithin(principalKey(group))
      .map((key) => this.directory.nameOf(key) ?? group);
  }
}

function schemaOf({ catalog, schema }: TableName): ObjectName {
  return { catalog, schema };
}
