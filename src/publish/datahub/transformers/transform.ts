import { getOrCreate } from '../../../model/collections.js';
import { LakemapError } from '../../../model/errors.js';
import type { Listing, SinkRecord } from '../../sink.js';
import type { SourceView } from '../../source-view.js';
import { recordOf, tagEntities } from '../aspects.js';
import type { EntityAspects } from '../entity.js';
import { rewritten, type Transformer, type Transformers } from './transformer.js';

/** For each `is_container` transformer and each container, the URN of one of its datasets for each list of values. */
type Children = Map<Transformer, Map<string, Map<string, string>>>;

const DATASET_LISTINGS = ['glue tables', 'unity tables'];

/** The same listings, with a recipe's transformers applied in order. It throws if one of them is lacking. */
export function transformed(
  listings: Listing<EntityAspects>[],
  { list: transformers, refusal }: Transformers,
): Listing<EntityAspects>[] {
  if (refusal) throw new LakemapError('invalid', refusal);
  if (transformers.length === 0) return listings;

  const ofDatasets = listings.filter(({ name }) => DATASET_LISTINGS.includes(name));
  const known = new Map<SourceView, Promise<Children>>();

  return listings.map(({ name, read }) => ({
    name,

    async *read(sourceView, after, settled) {
      for await (const page of read(sourceView, after, settled)) {
        const children = page.items.some(({ body }) => body.type === 'container')
          ? await getOrCreate(known, sourceView, () =>
              findChildren(ofDatasets, sourceView, transformers),
            )
          : undefined;

        const items = page.items.map((record) =>
          record.body.isOwned
            ? { ...record, body: transform(record.body, transformers, children) }
            : record,
        );

        yield { ...page, items: [...newTags(items), ...items] };
      }
    },
  }));
}

function transform(
  entity: EntityAspects,
  transformers: Transformer[],
  children?: Children,
): EntityAspects {
  return transformers.reduce((current, transformer) => {
    const subjects = [
      ...(transformer.entityTypes.includes(entity.type) ? [entity.urn] : []),
      ...(children?.get(transformer)?.get(entity.urn)?.values() ?? []),
    ];

    return subjects.length > 0 ? rewritten(current, transformer, subjects) : current;
  }, entity);
}

/** A tag's entity must be sent before whatever bears the tag. */
function newTags(records: SinkRecord<EntityAspects>[]): SinkRecord<EntityAspects>[] {
  const listed = new Set(records.map(({ key }) => key));

  return tagEntities(records.map(({ body }) => body))
    .filter(({ urn }) => !listed.has(urn))
    .map(recordOf);
}

/** Containers are sent before their datasets, so the datasets are listed once more for this. */
async function findChildren(
  listings: Listing<EntityAspects>[],
  sourceView: SourceView,
  transformers: Transformer[],
): Promise<Children> {
  const children: Children = new Map(
    transformers.filter(({ givenTo }) => givenTo).map((transformer) => [transformer, new Map()]),
  );

  for (const listing of children.size > 0 ? listings : []) {
    for await (const { items } of listing.read(sourceView, undefined)) {
      for (const { urn, aspects } of items.map(({ body }) => body)) {
        const path = (aspects.browsePathsV2?.path ?? []) as { urn: string }[];

        for (const [{ givenTo }, byContainer] of children) {
          const values = givenTo?.(urn);

          for (const container of values ? path : [])
            getOrCreate(byContainer, container.urn, () => new Map()).set(values ?? '', urn);
        }
      }
    }
  }

  return children;
}
