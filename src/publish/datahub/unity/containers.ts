import {
  dataPlatformInstance,
  defined,
  globalTags,
  ownedEntity,
  placedAt,
  recordOf,
  subTypes,
  tagEntities,
} from '../aspects.js';
import type { Aspect, EntityAspects, Lister } from '../entity.js';
import { containerUrn, tagUrn } from '../urns.js';
import { federationMarks } from './federation.js';
import { UnityMapping } from './unity-mapping.js';

/** By the number of parts in a name. */
const LEVELS = ['Metastore', 'Catalog', 'Schema'];

export const listMetastore: Lister = async function* (sourceView) {
  const workspace = await UnityMapping.of(sourceView);

  if (workspace.metastore)
    yield { items: [recordOf(container(workspace, [], null))], cursor: [''] };
};

export function containerLister(level: 'catalog' | 'schema'): Lister {
  return async function* (sourceView, after) {
    const workspace = await UnityMapping.of(sourceView);

    for await (const { items, cursor } of sourceView.list(`${level}s`, after)) {
      const keys = items.map(({ key }) => key);

      const tags = await sourceView.recordsOf(`${level}_tags`, keys);
      const marks = await federationMarks(sourceView, level === 'catalog' ? keys : []);

      const containers = items.map(({ key, name, content }) => {
        const parts = workspace.partsOf(name);
        const associations = tags.get(key)?.map((tag) => ({ tag: tagUrn(tag.name, tag.value) }));

        return container(workspace, parts, content.comment, {
          ownership: workspace.ownershipOf(name, content.owner),
          globalTags: globalTags(associations ?? []),
          domains: workspace.domainsOf(parts),
          structuredProperties: marks.get(key),
        });
      });

      yield { items: [...tagEntities(containers), ...containers].map(recordOf), cursor };
    }
  };
}

function container(
  workspace: UnityMapping,
  parts: string[],
  description: string | null,
  more: Record<string, Aspect | undefined> = {},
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
