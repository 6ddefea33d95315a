import type { SchemaContent, Tag } from '../../../model/inventory.js';
import { compileAllowDeny } from '../../../model/patterns.js';
import type { SourceView } from '../../source-view.js';
import {
  dataPlatformInstance,
  defined,
  domains,
  globalTags,
  ownedEntity,
  placedAt,
  recordOf,
  subTypes,
  tagEntities,
} from '../aspects.js';
import type { Aspect, EntityAspects } from '../entity.js';
import { type Rules, rulesOf } from '../naming.js';
import { spelledTime } from '../python-text.js';
import { containerUrn } from '../urns.js';
import { glueListing } from './glue-listing.js';
import { withoutNamesakes } from './namesakes.js';
import { arnOf } from './properties.js';
import { associations } from './tags.js';

interface Database extends SchemaContent {
  urn: string;
  catalog: string;
  database: string;
  tags: Tag[];
  domain: Aspect | undefined;
}

export const databases = glueListing('databases', async function* (estate, after) {
  const rules = rulesOf(estate);
  const domainOf = domainFinder(estate);
  const urnOf = ({ schema = '' }): string => databaseUrn(schema, rules);

  for await (const { items, cursor } of estate.list('schemas', after)) {
    const named = items.map((item) => ({ ...item, urn: urnOf(item.name) }));
    const distinct = await withoutNamesakes(estate, 'schemas', named, urnOf);

    const tags = await estate.recordsOf(
      'schema_tags',
      distinct.map(({ key }) => key),
    );

    const containers = distinct.map(
      ({ key, urn, name: { catalog, schema: database = '' }, content }) =>
        container(
          {
            ...content,
            urn,
            catalog,
            database,
            tags: tags.get(key) ?? [],
            domain: domainOf(database),
          },
          rules,
        ),
    );

    yield { items: [...tagEntities(containers), ...containers].map(recordOf), cursor };
  }
});

/** With no instance, DataHub hashes the environment in its place. */
export function databaseUrn(database: string, { platform, instance, env }: Rules): string {
  return containerUrn({ platform, instance: instance ?? env, database });
}

/** Gives the `domains` aspect of `database` or `database.table`. The first pattern to match wins. */
export function domainFinder({ source }: SourceView): (name: string) => Aspect | undefined {
  const rules = Object.entries(source.datahub.domain).map(([domain, pattern]) => ({
    domain,
    verdictOn: compileAllowDeny(pattern),
  }));

  return (name) => domains(rules.find(({ verdictOn }) => verdictOn(name) === 'admitted')?.domain);
}

function container(each: Database, { platform, instance, env }: Rules): EntityAspects {
  const { database, createdAt } = each;

  const customProperties = defined({
    ...each.properties,
    platform,
    instance,
    env,
    database,
    LocationUri: each.location,
    CreateTime: createdAt === null ? undefined : spelledTime(createdAt),
  });

  return ownedEntity('container', each.urn, {
    containerProperties: defined<unknown>({
      customProperties,
      name: database,
      qualifiedName: arnOf(each.catalog, `database/${database}`),
      description: each.comment,
      env,
    }),
    dataPlatformInstance: dataPlatformInstance({ platform, instance }),
    subTypes: subTypes('Database'),
    globalTags: globalTags(associations(each.tags)),
    domains: each.domain,
    ...placedAt({ platform, instance, containers: [] }),
  });
}
