import { FEATURE_TABLE, type Feature } from './features.js';
import type { Note } from './notes.js';
import type { OwnScan } from './row-comparison.js';
import type { SnapshotAge } from './snapshots.js';
import { type Day, dayOf } from './time.js';
import type { DaySignatures } from './watermarks.js';

/** What a source can give in one run. It is stored at once, so that every retry reads the same. */
export interface Probe {
  /** A feature that this type of source never has is left out. */
  access: Partial<Record<Feature, Access>>;
  /** The account's own catalog, where others can be shared into it. Only it is listed in full. */
  home?: string;
  hive?: HiveProbe;
  /** The name of a workspace's metastore, where the config needs it. */
  metastore?: string | undefined;
  window: TimeWindow;
  /** Who lakemap is signed in as, if the source has such a notion. */
  principal: string | null;
  snapshot?: SnapshotAge;
  /** A hash of the source's settings and files, taken just before it was probed. */
  readsHash?: string;
  /** When `verify` read tables within the window. Absent if it never did. */
  ownScans?: OwnScan[];
  /** What the source wants to remember for its own reads. Nothing else looks inside it. */
  memo: unknown;
  notes: Note[];
}

export type Access = Readable | { state: 'off' } | Lack;

interface Readable {
  state: 'readable';
  /** Set if it is read over REST. `insteadOf` is why the system tables could not be used. */
  overRest?: { insteadOf?: Lack };
  /** For a feature that is worth reading without one of its parts: the access to that part. */
  optionalPart?: Access;
}

/** `absent` means that the source does not have it, and `unreadable` that it withholds it. */
export interface Lack {
  state: 'absent' | 'unreadable';
  problem: string;
  cure: string;
  /** A file was given for it, and cannot be read. */
  isBroken?: boolean;
}

/** The days of lineage to read, and the instant at which the reading stops. */
export interface TimeWindow {
  firstDay: Day;
  end: number;
  signatures?: DaySignatures | undefined;
}

/** A workspace's Hive metastore. `catalog` is its name in the map, even where it is not read. */
export type HiveProbe = { catalog: string } & (
  | { state: 'readable'; schemas: string[] }
  | { state: 'unreadable'; problem: string; cure: string }
  | { state: 'absent' }
  | { state: 'off' }
);

/** Takes the place of the principal's name in advice, where the source did not give one. */
export const UNKNOWN_PRINCIPAL = '<principal>';

/** The probe of a source that has no lineage or usage, and so needs no window. */
export function inventoryProbe(found: Pick<Probe, 'access'> & Partial<Probe>): Probe {
  const now = Date.now();
  const window = { firstDay: dayOf(now), end: now };

  return { window, principal: null, memo: null, notes: [], ...found };
}

/**
 * Whether a run without this feature still counts as complete. It does not if the feature's file is
 * broken, or if the source reads no tables and so exists only for its details.
 */
export function isDetail(feature: Feature, probe: Probe): boolean {
  const access = probe.access[feature];
  const isBroken = access?.state === 'unreadable' && access.isBroken;

  return FEATURE_TABLE[feature].isDetail && readsTables(probe) && !isBroken;
}

export function readsTables({ access }: Probe): boolean {
  return access.tables?.state !== 'off';
}

/** Whether Databricks' REST API gives a feature, in place of the system tables. */
export function isOverRest({ access }: Probe, feature: Feature): boolean {
  const found = access[feature];

  return found?.state === 'readable' && found.overRest !== undefined;
}
