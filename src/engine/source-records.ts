import type { SqlSettings } from '../model/definitions.js';
import type { GrantVisibility } from '../model/principals.js';
import type { SnapshotAge } from '../model/snapshots.js';
import type { UrnRules } from '../model/urn-rules.js';
import type { StoredSource } from '../sources/source.js';
import type { View } from '../store/schema.js';
import { closeAllOf, closeVersions, putVersions } from '../store/versions.js';
import { contentOf, visible } from '../store/visible.js';

/** What later runs must know of a source, even if their config does not name it. */
export interface SourceRecord extends StoredSource {
  sql: SqlSettings;
  urns: UrnRules;
  /** The name of a workspace's metastore, where its URNs hold that. */
  metastore?: string | undefined;
  grantSight?: GrantVisibility;
  snapshot?: SnapshotAge;
  /**
   * Where configs share this id: the catalogs that each account has listed, newest account first.
   */
  reaches?: { home: string; catalogs: string[] }[];
}

export async function putSource(view: View, source: SourceRecord): Promise<void> {
  await putVersions(view, { table: 'source' }, [{ key: source.id, content: source }]);
}

export async function listSources(view: View): Promise<SourceRecord[]> {
  const rows = await visible(view, 'source').select('body').orderBy('key').execute();

  return rows.map(contentOf<SourceRecord>);
}

export async function readSource(view: View, id: string): Promise<SourceRecord | undefined> {
  return (await listSources(view)).find((source) => source.id === id);
}

/** Closes a source's record, and all that it reported. */
export async function closeSource(view: View, id: string): Promise<void> {
  const rows = await visible(view, 'source').select('id').where('key', '=', id).execute();

  await closeAllOf(view, id);
  await closeVersions(
    view,
    'source',
    rows.map((row) => row.id),
  );
}
