import { remoteOf } from '../../../features/federation/remote.js';
import { listRecords } from '../../../features/inventory/store/records.js';
import { PLATFORMS } from '../../../model/remote-platforms.js';
import type { SourceView } from '../../source-view.js';
import { recordOf } from '../aspects.js';
import type { Aspect, Lister } from '../entity.js';
import { definitionsOf, type PropertySet, valuesOf } from '../structured-properties.js';

const PROPERTIES = {
  catalog_type: {
    displayName: 'Catalog Type',
    description: 'Unity Catalog catalog type (FOREIGN_CATALOG for Lakehouse Federation).',
  },
  connection: {
    displayName: 'Federation Connection',
    description: 'Unity Catalog connection backing this foreign catalog.',
  },
  platform: {
    displayName: 'Federation Platform',
    description: 'DataHub platform of the external system this foreign catalog mirrors.',
    allowedValues: PLATFORMS,
  },
  remote_database: {
    displayName: 'Federation Remote Database',
    description: 'Name of the external database/project/catalog mirrored by this catalog.',
  },
};

/** Nothing is defined for a source with no foreign catalog. */
export const listFederationDefinitions: Lister = async function* (sourceView) {
  if (!sourceView.source.reads.federation?.marksCatalogs) return;

  for await (const { items } of sourceView.list('foreign_catalogs', undefined, 1)) {
    if (items.length > 0)
      return yield { items: definitionsOf(setOf(sourceView)).map(recordOf), cursor: [''] };
  }
};

/** The `structuredProperties` of those of these catalogs that are foreign, by key. */
export async function federationMarks(
  sourceView: SourceView,
  keys: string[],
): Promise<Map<string, Aspect>> {
  const { federation } = sourceView.source.reads;
  const marks = new Map<string, Aspect>();
  if (!federation?.marksCatalogs) return marks;

  for (const [key, foreign] of await sourceView.recordsOf('foreign_catalogs', keys)) {
    const format = foreign.connectionType === null ? await tableFormatIn(sourceView, key) : null;
    const {
      connection,
      platform,
      database: remote_database,
    } = remoteOf(foreign, federation, format);
    const values = { catalog_type: 'FOREIGN_CATALOG', connection, platform, remote_database };

    marks.set(key, valuesOf(setOf(sourceView), values));
  }

  return marks;
}

async function tableFormatIn(sourceView: SourceView, catalog: string): Promise<string | null> {
  const search = { kind: 'tables', catalog, source: sourceView.source.id, pageSize: 1 } as const;

  for await (const { items } of listRecords(sourceView.view, search))
    return items[0]?.content.format ?? null;

  return null;
}

function setOf({ source }: SourceView): PropertySet<keyof typeof PROPERTIES> {
  return {
    namespace: source.datahub.federation_structured_property_namespace,
    entityType: 'container',
    properties: PROPERTIES,
  };
}
