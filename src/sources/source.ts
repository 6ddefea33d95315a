import type { z } from 'zod';
import type { ConfigFile } from '../config/config-file.js';
import type { KeyPath } from '../config/validate.js';
import type { Secrets } from '../credentials/secrets.js';
import type { WorkspaceAddress } from '../model/consumer-names.js';
import type { SqlSettings } from '../model/definitions.js';
import type { FilterSettings } from '../model/filters.js';
import type { StorageLineage } from '../model/lineage.js';
import type { FederationSettings } from '../model/links.js';
import type { TableName } from '../model/names.js';
import type { Probe } from '../model/probe.js';
import type { ReadWatcher } from '../model/reads.js';
import type { RowComparison, RowComparisonRequest } from '../model/row-comparison.js';
import type { UrnRules } from '../model/urn-rules.js';
import type { UsageSettings } from '../model/usage.js';
import { digest } from '../text/digest.js';
import type { DataHubSettings } from './datahub-settings.js';
import type { SourceReader } from './reader.js';

/**
 * A type of source. Each has a folder of its own, and a line in `registry.ts`. What it declares here
 * is also known of a stored source that has no config.
 */
export interface SourceDefinition<
  Type extends string = string,
  Keys extends z.ZodType = z.ZodType,
> {
  type: Type;
  /** The system that its tables are in. Sinks choose their mapping by it. */
  platform: string;
  /** Whether each of its external tables gets an edge from the folder that holds its files. */
  linksExternalTables?: boolean;
  /** Whether it can have the features in `EXTRAS`. */
  hasExtras?: boolean;
  /** What reports say where it never has grants, or usage. */
  neverHas?: { grants?: string; usage?: string };
  /** The schema of what a config file has under the source's `config`. */
  keys: Keys;
  /** Contacts nothing, and loads no heavy library: every command calls it. */
  configure(keys: z.output<Keys>, context: ConfigureContext): Source;
  /** The ids of the companions that a source with this id may have left in the store. */
  companionIds?(id: string): string[];
  /** The only read that brings back a table's own data. `settings` is the source's `sampling`. */
  readSample?(settings: unknown, sample: SampleRequest, context: OpenContext): Promise<SampleRows>;
}

export interface ConfigureContext {
  file: ConfigFile;
  /** Where the source's `config` is in the file. */
  at: KeyPath;
  /** The `name` that the file gives the source. */
  name: string | undefined;
  /** The top-level default. */
  failSafeThreshold: number;
  /** Whether the file is a DataHub recipe, in which many keys have DataHub's defaults. */
  isRecipe: boolean;
  /** The ids of the sources before this one, and the names that any others are given. */
  takenIds: string[];
}

/** What every source takes from the keys in `common-keys.ts`. */
export interface CommonSettings {
  failSafeThreshold: number;
  /** Whether what it no longer has is retracted from the sinks. */
  retracts: boolean;
  datahub: DataHubSettings;
}

/** A configured source: all that the core may know of it. */
export interface Source extends CommonSettings, SourceAbilities {
  /** The owner of this source's rows in the store. */
  id: string;
  type: string;
  /** Where it reads from. It is hashed, so it holds no credential and nothing that only tunes speed. */
  place: unknown;
  /** Every setting that decides which rows it gives. It is hashed too, with any further keys. */
  reads: SourceReads;
  /** Anything else that decides the rows, and so belongs in the hash. */
  variant?: string | undefined;
  secrets: (string | undefined)[];
  /** How many of its shards are read at once. */
  concurrency: number;
  urns: UrnRules;
  advice: {
    /** A clause that says how to see a catalog that is hidden, or partly hidden. */
    onHiddenCatalog(catalog: string, probe: Probe): string;
    /** A sentence that says what to check if it lists nothing at all. */
    onEmpty: string;
  };
  open(context: OpenContext): Promise<SourceReader>;
}

export interface SourceReads {
  filters: FilterSettings;
  sql: SqlSettings;
  /** Set if its reader has `usage`. */
  usage?: UsageSettings;
  federation?: FederationSettings;
  storageLineage?: StorageLineage | undefined;
  includeColumnProperties?: boolean;
}

/** What a source may declare. The core asks for these, and never for a source's type. */
export interface SourceAbilities {
  /** Whether its reader has `lineage`. */
  hasLineage?: boolean;
  /** Whether its reader has `metricViews`. */
  hasMetricViews?: boolean;
  /** Set if its reader has `sizes`: about how many tables one run may ask. */
  mostTablesToMeasure?: number;
  /** Set if it has grants. Those of a snapshot or an export were read by another account. */
  grants?: { seesAll: boolean | undefined; isReadByAnother: boolean };
  /** Whether it asks a directory which names are groups. Otherwise that is guessed from the name. */
  knowsGroups?: boolean;
  /** The scheme, host and port of a live workspace. */
  origin?: string;
  /** For each federated connection, in lower case, the URL of a database to read columns from. */
  remoteUrls?: ReadonlyMap<string, string>;
  /** Set if it can show sample rows. It is plain data, since it is sent to the web server's thread. */
  sampling?: unknown;
  /** Set if it can compare two of its tables by aggregates, so that no row leaves it. */
  compareRows?(request: RowComparisonRequest, context: OpenContext): Promise<RowComparison>;

  /** Whether each database is read, and can be refused, on its own. Otherwise each catalog is. */
  readsByDatabase?: boolean;
  /** Whether the config leaves links out, so that their loss must not trip the fail-safe. */
  ignoresLinks?: boolean;
  /** Whether the config names no account, so that other configs may reach others under this id. */
  sharesId?: boolean;
  /** Set if it reads saved files, and not a service. */
  files?: SavedFiles;

  /** Sources that come with this one. Each is read, and can fail, on its own. */
  companions?: Source[];
  /** Which of itself and its companions to read now. `storedIds` are those that the store has. */
  selectParts?(storedIds: string[]): Promise<Source[]>;
  /** Ids that no other source of the config may have, besides its own and its companions'. */
  reservedIds?: string[];
  /** Whether a stored source is this one, under an id that an earlier release gave it. */
  replaces?(stored: StoredSource): boolean;
  /** Adds what depends on the config's other sources, or on the last committed run, to a probe. */
  completeProbe?(probe: Probe, others: { sources: Source[]; stored: StoredSource[] }): Probe;
  /** Throws a usage error for a fault that shows without contacting anything. */
  checkLocally?(): void;
  facts?(probe: Probe): SourceFacts;
}

/** How to tell a file that is missing or cut short from a real removal. */
export interface SavedFiles {
  /** Something that changes whenever one of the files does. */
  versions(): Promise<unknown>;
  /** Whether they are staged before they are read, and so need `OpenContext.stagingFolder`. */
  areStaged?: boolean;
  /** Whether lineage, usage and groups are held back whenever a catalog is. */
  holdBackTogether?: boolean;
  /**
   * For files that each hold a page of a list, where an empty list may have no file. Gives the fault
   * of a file that cannot be read and may belong to this catalog, if there is one.
   */
  gapNear?(catalog: string, probe: Probe): string | undefined;
  /** Why these tables' loss looks like a file that was cut short, if it does. */
  signOfCutFile?(lostTables: string[], probe: Probe): string | undefined;
}

/** What a source asks to have stored, for runs and reports whose config does not name it. */
export interface SourceFacts {
  includeLocations: boolean;
  /** A workspace's host, by which a connection from another workspace is known to lead to it. */
  host?: string;
  /** The workspace that it signs in to, for links to what is known to be in it. */
  workspace?: WorkspaceAddress;
  /** The map's name for a workspace's Hive metastore. A source that reads it keeps that name. */
  hive?: { catalog: string; host: string; isRead: boolean };
  federation?: FederationSettings;
  storageLineage?: StorageLineage;
  omitsOwners?: boolean;
  /** Whether it had `compareRows`. */
  comparesRows?: boolean;
  /** For a source that reads only group membership: the host whose groups it reads. */
  groupsOf?: string;
}

export interface StoredSource extends SourceFacts {
  id: string;
  type: string;
  /** A hash of the settings and files that it was last read with. 0.1.0 stored none. */
  readsHash?: string | undefined;
  filters: FilterSettings;
}

export interface OpenContext {
  secrets: Secrets;
  watcher: ReadWatcher;
  /** A private folder that lasts as long as the run. Empty unless the source's files are staged. */
  stagingFolder: string;
  /** Gives all of a worker's connections the same object for a key, so that they share sign-ins. */
  shared<Value>(key: string, create: () => Value): Value;
}

export interface SampleRequest {
  table: TableName;
  columns: string[];
}

export type SampleRows = (string | null)[][];

export function withCompanions(source: Source): Source[] {
  return [source, ...(source.companions ?? [])];
}

export async function partsToRead(source: Source, storedIds: string[]): Promise<Source[]> {
  return (await source.selectParts?.(storedIds)) ?? withCompanions(source);
}

/** Stores hold hashes of this, so a change to its shape has every source read from the start. */
export function describeReads(source: Source): unknown {
  return withCompanions(source).map(({ id, type, place, reads, failSafeThreshold, variant }) => [
    id,
    type,
    place,
    reads,
    failSafeThreshold,
    ...(variant === undefined ? [] : [variant]),
  ]);
}

/** Changes with a source's settings, and with any of the files that it reads. */
export async function hashReads(source: Source): Promise<string> {
  return digest(JSON.stringify([describeReads(source), await source.files?.versions()]));
}
