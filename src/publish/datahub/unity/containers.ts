import type { Description, Tag } from '../../../model/inventory.js';
import { isHiveCatalog } from '../../../model/names.js';
import type { Cursor, Page } from '../../../model/source.js';
import {
  dataPlatformInstance,
  defined,
  globalTags,
  ownedEntity,
  placedAt,
  subTypes,
  tagEntities,
} from '../aspects.js';
import type { Aspect, EntityAspects } from '../entity.js';
import { containerUrn, tagUrn } from '../urns.js';
import { federationMarks } from './federation.js';
import type { UnityMapping } from './unity-mapping.js';

/** By the number of parts in a name. */
const LEVELS = ['Metastore', 'Catalog', 'Schema'];

export async function* listMetastore(workspace: UnityMapping): AsyncGenerator<Page<EntityAspects>> {
  if (workspace.metastore) yield { items: [container(workspace, [], null, {})], cursor: [''] };
}

export async function* listContainers(
  workspace: UnityMapping,
  kind: 'catalogs' | 'schemas',
  after: Cursor | undefined,
): AsyncGenerator<Page<EntityAspects>> {
  const { estate } = workspace;

  for await (const { items, cursor } of estate.list(kind, after)) {
    const keys = items.map(({ key }) => key);

    const tags = await estate.recordsOf(kind === 'catalogs' ? 'catalog_tags' : 'schema_tags', keys);
    const marks = await federationMarks(workspace, kind === 'catalogs' ? keys : []);

    const containers = items.map(({ key, name, content }) => {
      const parts = workspace.partsOf(name);

      return container(workspace, parts, content.comment, {
        ownership: isHiveCatalog(name.catalog) ? undefined : workspace.ownershipOf(content.owner),
        globalTags: globalTags((tags.get(key) ?? []).map(toAssociation)),
        domains: workspace.domainsOf(parts),
        structuredProperties: marks.get(key),
      });
    });

    yield { items: [...tagEntities(containers), ...containers], cursor };
  }
}

function container(
  workspace: UnityMapping,
  parts: string[],
  description: Description['comment'],
  more: Record<string, Aspect | undefined>,
): EntityAspects {
  const { env } = workspace.rules;
  const key = workspace.keyOf(parts);
  const placement = workspace.placementOf(parts);

  return ownedEntity('container', containerUrn(key), {
    containerProperties: defined<unknown>({
      customProperties: defined({ ...key, env }),
      externalUrl: workspace.urlOf(parts),
      name: parts.at(-1) ?? workspace.metastore,
      description,
      env,
    }),
    dataPlatformInstance: dataPlatformInstance(placement),
    subTypes: subTypes(LEVELS[parts.length] ?? ''),
    ...placedAt(placement),
    ...more,
  });
}

function toAssociation({ name, value }: Tag): { tag: string } {
  return { tag: tagUrn(name, value) };
}
