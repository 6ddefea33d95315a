import type { ViewContent } from '../../model/inventory.js';
import { compileAllowDeny } from '../../model/patterns.js';
import type { Source } from '../../sources/source.js';
import type { SinkRecord } from '../sink.js';
import type { Aspect, EntityAspects } from './entity.js';
import { domainUrn, instanceUrn, platformUrn } from './urns.js';

export interface AuditStamp {
  time: number;
  actor: string;
}

export interface TagAssociation {
  tag: string;
  attribution?: AuditStamp & { source?: string; sourceDetail: Record<string, string> };
  context?: string;
}

/** An entity's place: under its instance if it has one, then its containers, outermost first. */
export interface BrowsePath {
  platform: string;
  instance?: string | undefined;
  containers: string[];
}

export const UNKNOWN_STAMP: AuditStamp = { time: 0, actor: 'urn:li:corpuser:unknown' };
export const INGESTION_ACTOR = 'urn:li:corpuser:_ingestion';
export const PRESENT: Aspect = { removed: false };
export const WHOLE_TABLE = { partition: 'FULL_TABLE_SNAPSHOT', type: 'FULL_TABLE' };

const TAG_PREFIX = 'urn:li:tag:';

/** An entity that is soft-deleted when it has gone. Aspects that are undefined are left out. */
export function ownedEntity(
  type: string,
  urn: string,
  aspects: Record<string, Aspect | undefined>,
): EntityAspects {
  return { urn, type, aspects: { ...defined(aspects), status: PRESENT }, isOwned: true };
}

export function recordOf(entity: EntityAspects): SinkRecord<EntityAspects> {
  return { key: entity.urn, body: entity };
}

/** Without the members that are null or undefined. */
export function defined<Value>(
  members: Record<string, Value | null | undefined>,
): Record<string, Value> {
  return Object.fromEntries(
    Object.entries(members).filter(
      (entry): entry is [string, Value] => entry[1] !== null && entry[1] !== undefined,
    ),
  );
}

export function viewProperties(type: string, view: ViewContent | undefined): Aspect | undefined {
  if (!view?.definition) return undefined;

  return {
    materialized: type === 'MATERIALIZED_VIEW',
    viewLogic: view.definition,
    viewLanguage: 'SQL',
  };
}

export function subTypes(typeName: string): Aspect {
  return { typeNames: [typeName] };
}

export function dataPlatformInstance({
  platform,
  instance,
}: Omit<BrowsePath, 'containers'>): Aspect {
  return defined({
    platform: platformUrn(platform),
    instance: instance ? instanceUrn(platform, instance) : undefined,
  });
}

/** The aspects `container` and `browsePathsV2`. */
export function placedAt({
  platform,
  instance,
  containers,
}: BrowsePath): Record<string, Aspect | undefined> {
  const path = instance ? [instanceUrn(platform, instance), ...containers] : containers;
  const container = containers.at(-1);

  return {
    container: container === undefined ? undefined : { container },
    browsePathsV2: { path: path.map((urn) => ({ id: urn, urn })) },
  };
}

/** `owner` is the URN of a user or a group. */
export function ownership(owner: string | undefined): Aspect | undefined {
  if (owner === undefined) return undefined;

  return { owners: [{ owner, type: 'DATAOWNER' }], ownerTypes: {}, lastModified: UNKNOWN_STAMP };
}

export function globalTags(tags: TagAssociation[]): { tags: TagAssociation[] } | undefined {
  const distinct = new Map(tags.map((each) => [each.tag, each]));

  return distinct.size === 0 ? undefined : { tags: [...distinct.values()] };
}

/** An entity for each tag that these entities, or their fields, bear. */
export function tagEntities(entities: EntityAspects[]): EntityAspects[] {
  const holders = entities.flatMap(({ aspects: { globalTags, schemaMetadata } }) => [
    globalTags,
    ...((schemaMetadata?.fields ?? []) as { globalTags?: Aspect }[]).map(
      (field) => field.globalTags,
    ),
  ]);
  const tags = holders.flatMap((holder) => (holder?.tags ?? []) as TagAssociation[]);

  return [...new Set(tags.map(({ tag }) => tag))].map((urn) => ({
    urn,
    type: 'tag',
    aspects: { tagKey: { name: urn.slice(TAG_PREFIX.length) } },
    isOwned: false,
  }));
}

/** Returns a function that gives a `domains` aspect for each configured domain that a name matches. */
export function domainMatcher({ datahub }: Source): (name: string) => Aspect[] {
  const rules = Object.entries(datahub.domain).map(([domain, pattern]) => ({
    urn: domainUrn(domain),
    verdictOn: compileAllowDeny(pattern),
  }));

  return (name) =>
    rules.flatMap(({ urn, verdictOn }) =>
      verdictOn(name) === 'admitted' ? { domains: [urn] } : [],
    );
}

export function schemaMetadata(schemaName: string, platform: string, members: Aspect): Aspect {
  return {
    schemaName,
    platform: platformUrn(platform),
    version: 0,
    created: UNKNOWN_STAMP,
    lastModified: UNKNOWN_STAMP,
    hash: '',
    platformSchema: { 'com.linkedin.schema.MySqlDDL': { tableSchema: '' } },
    ...defined(members),
  };
}
