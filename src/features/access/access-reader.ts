import { takeWhile } from 'es-toolkit/array';
import { listScopes, listSourceWideScopes } from '../../engine/scopes.js';
import { listSources, type SourceRecord } from '../../engine/source-records.js';
import { getOrCreate } from '../../model/collections.js';
import { keyOf, type ObjectName, type TableName } from '../../model/names.js';
import { principalKey } from '../../model/principals.js';
import type { Scope } from '../../model/run.js';
import type { View } from '../../store/schema.js';
import { sortedUnique } from '../../text/phrases.js';
import { readRecords } from '../inventory/store/records.js';
import { gapsOf, membershipFaults, NO_SOURCE, offersGrants, unknownMembers } from './caveats.js';
import type { PrincipalDirectory } from './directory.js';
import type { AccessEntry, TableAccess } from './effective.js';
import { extendLayer, type Layer, NO_ACCESS } from './layers.js';
import { type Readers, readersBeyond, readersOf, signatureOf } from './readers.js';
import { readNamespaces } from './securables.js';
import { cachedDirectory } from './stored-directory.js';

export interface AccessSubject {
  name: TableName;
  owner: string | null;
  sources: string[];
}

/** Limits the cache, since one list of readers can be as long as the company's staff. */
const MOST_READER_LISTS = 200;

/** Works out who can read and write each table, as of one run. */
export class AccessReader {
  readonly #view: View;
  readonly #sources: Map<string, SourceRecord>;
  readonly #wideScopes: Scope[];
  readonly #directory: PrincipalDirectory;
  readonly #granting: Set<string>;
  /** Sources with no tables, whose groups apply to the tables of every other source. */
  readonly #groupSources: string[];
  /** By the key of a catalog or a schema. */
  readonly #layers = new Map<string, Layer>();
  readonly #catalogScopes = new Map<string, Scope[]>();
  readonly #completeness = new Map<string, TableAccess>();
  readonly #unknownGroups = new Map<string, string[]>();
  readonly #membershipCaveats = new Map<string, string>();
  readonly #readers = new Map<string, Readers>();

  private constructor(
    view: View,
    sources: SourceRecord[],
    scopes: Scope[],
    directory: PrincipalDirectory,
  ) {
    this.#view = view;
    this.#sources = new Map(sources.map((source) => [source.id, source]));
    this.#wideScopes = scopes;
    this.#directory = directory;
    this.#groupSources = sources.filter(({ groupsOf }) => groupsOf).map(({ id }) => id);
    this.#granting = new Set(
      sources.filter((each) => offersGrants(each, scopes)).map(({ id }) => id),
    );
  }

  static async open(view: View): Promise<AccessReader> {
    const scopes = await listSourceWideScopes(view);
    const directory = await cachedDirectory(view, scopes);

    return new AccessReader(view, await listSources(view), scopes, directory);
  }

  /** Returns each table's access, by the table's key. */
  async read(tables: AccessSubject[]): Promise<Map<string, TableAccess>> {
    const granted = tables.filter(({ sources }) => sources.some((id) => this.#granting.has(id)));
    const keys = granted.map(({ name }) => keyOf(name));

    await this.#loadParents(granted.map(({ name }) => name));

    const reports = await readRecords(this.#view, 'table_grants', keys);
    const isGranted = new Set(granted);
    const access = new Map<string, TableAccess>();

    for (const table of tables) {
      const { name, owner } = table;
      const key = keyOf(name);
      const base = this.#completenessOf(table);

      // If grants are unavailable, even the owner would seem to lack USE CATALOG and USE SCHEMA.
      if (!isGranted.has(table)) {
        access.set(key, base);
        continue;
      }

      const grants = reports.get(key)?.flatMap(({ content }) => content) ?? [];
      const schema = this.#layers.get(keyOf(schemaOf(name))) ?? NO_ACCESS;
      const { entries } = extendLayer(schema, { name, owner, grants }, this.#directory);

      access.set(key, {
        entries,
        is_complete: base.is_complete,
        caveats: [...base.caveats, ...this.#membershipCaveatsOf(entries)],
      });
    }

    return access;
  }

  /** Everyone in a group, including the members of nested groups. */
  membersOf(group: string): { name: string; email: string | null }[] {
    return this.#directory
      .membersOf(principalKey(group))
      .map(({ name, email }) => ({ name, email }));
  }

  /** Who can read `copy` but not `original`, if it has more readers. Empty if either is incomplete. */
  extraReaders(copy: TableAccess, original: TableAccess): string[] {
    if (!copy.is_complete || !original.is_complete) return [];

    return readersBeyond(this.#readersOf(copy), this.#readersOf(original));
  }

  /** Who can read only by combining the privileges of several groups, none of which can read alone. */
  combinedReaders(access: TableAccess): string[] {
    const all = this.#readersOf(access);
    if (all === 'everyone') return [];

    const plain = this.#readersOf({
      ...access,
      entries: access.entries.filter(({ read }) => read),
    });

    return readersBeyond(all, plain);
  }

  #readersOf({ entries }: TableAccess): Readers {
    if (this.#readers.size > MOST_READER_LISTS) this.#readers.clear();

    return getOrCreate(this.#readers, signatureOf(entries), () =>
      readersOf(entries, this.#directory),
    );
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
      this.#layers.set(keyOf(name), extendLayer(NO_ACCESS, catalog, this.#directory));
    }

    for (const schema of await readNamespaces(this.#view, 'schemas', schemas)) {
      const catalog = this.#layers.get(keyOf({ catalog: schema.name.catalog })) ?? NO_ACCESS;

      this.#layers.set(keyOf(schema.name), extendLayer(catalog, schema, this.#directory));
    }
  }

  /** Whether a table's grants are complete, and the caveats. One source that sees all is enough. */
  #completenessOf({ name: { catalog }, sources }: AccessSubject): TableAccess {
    return getOrCreate(this.#completeness, [catalog, ...sources].join('\n'), () => {
      const scopes = this.#catalogScopes.get(keyOf({ catalog })) ?? this.#wideScopes;

      const gaps = sources
        .flatMap((id) => this.#sources.get(id) ?? [])
        .map((source) => gapsOf(source, catalog, scopes));
      if (gaps.length === 0) gaps.push([NO_SOURCE]);

      const isComplete = gaps.some((each) => each.length === 0);
      const faults = membershipFaults([...sources, ...this.#groupSources], scopes);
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
    return this.#directory
      .unknownWithin(principalKey(group))
      .map((key) => this.#directory.nameOf(key) ?? group);
  }
}

function schemaOf({ catalog, schema }: TableName): ObjectName {
  return { catalog, schema };
}
