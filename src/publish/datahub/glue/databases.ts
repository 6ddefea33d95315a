import type { SchemaContent } from '../../../model/inventory.js';
import {
  dataPlatformInstance,
  defined,
  domainMatcher,
  globalTags,
  ownedEntity,
  placedAt,
  recordOf,
  subTypes,
  tagEntities,
} from '../aspects.js';
import type { Aspect, Lister } from '../entity.js';
import { type Rules, rulesOf } from '../naming.js';
import { spelledTime } from '../python-text.js';
import { containerUrn } from '../urns.js';
import { withoutDuplicateUrns } from './duplicate-urns.js';
import { arnOf } from './properties.js';
import { associations } from './tags.js';

export const listDatabases: Lister = async function* (sourceView, after) {
  const rules = rulesOf(sourceView);
  const { platform, instance, env } = rules;
  const domainsOf = domainMatcher(sourceView.source);
  const urnOf = ({ schema = '' }): string => databaseUrn(schema, rules);

  for await (const { items, cursor } of sourceView.list('schemas', after)) {
    const named = items.map((item) => ({ ...item, urn: urnOf(item.name) }));
    const distinct = await withoutDuplicateUrns(sourceView, 'schemas', named, urnOf);

    const keys = distinct.map(({ key }) => key);
    const tags = await sourceView.recordsOf('schema_tags', keys);

    const containers = distinct.map(({ key, urn, name: { catalog, schema = '' }, content }) =>
      ownedEntity('container', urn, {
        containerProperties: defined<unknown>({
          customProperties: customProperties(schema, content, rules),
          name: schema,
          qualifiedName: arnOf(catalog, `database/${schema}`),
          description: content.comment,
          env,
        }),
        dataPlatformInstance: dataPlatformInstance(rules),
        subTypes: subTypes('Database'),
        globalTags: globalTags(associations(tags.get(key) ?? [])),
        // In Glue, the first domain that matches wins.
        domains: domainsOf(schema)[0],
        ...placedAt({ platform, instance, containers: [] }),
      }),
    );

    yield { items: [...tagEntities(containers), ...containers].map(recordOf), cursor };
  }
};

/** With no instance, DataHub hashes the environment in its place. */
export function databaseUrn(database: string, { platform, instance, env }: Rules): string {
  return containerUrn({ platform, instance: instance ?? env, database });
}

function customProperties(
  database: string,
  { properties, location: LocationUri, createdAt }: SchemaContent,
  { platform, instance, env }: Rules,
): Aspect {
  const CreateTime = createdAt === null ? undefined : spelledTime(createdAt);

  return defined({ ...properties, platform, instance, env, database, LocationUri, CreateTime });
}
