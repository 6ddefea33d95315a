import { uniq } from 'es-toolkit/array';
import { sql } from 'kysely';
import { listSources } from '../../engine/source-records.js';
import { groupBy } from '../../model/collections.js';
import type { ConsumersWithId, NamedConsumer } from '../../model/consumer-names.js';
import type { Consumer } from '../../model/consumers.js';
import type { ConsumerListKind } from '../../model/inventory.js';
import type { View } from '../../store/schema.js';
import { contains, contentOf, visible } from '../../store/visible.js';
import { compareText } from '../../text/phrases.js';
import { readSourceParts } from '../inventory/store/records.js';
import { linkTo } from './links.js';

/** What is known of a consumer besides its id. Each part is null if it could not be read. */
export interface ConsumerDetails {
  name: string | null;
  owner: string | null;
  /** Its page in its workspace. */
  url: string | null;
  isDeleted: boolean;
}

export interface ConsumerNames {
  detailsOf(consumer: Consumer): ConsumerDetails;
  /** The name of a user or a service principal whom an event gives by id. Anything else is unchanged. */
  nameOfUser(user: string): string;
}

/** A consumer as one source lists it. */
type Listing = NamedConsumer & { kind: string; id: string; source: string };

/** The origins of workspaces, by their ids and by the sources that sign in to them. */
type Origins = Record<'ofWorkspace' | 'ofSource', Map<string | null, string>>;

/** The list that names each kind of consumer. */
const LISTS = new Map<string, ConsumerListKind>([
  ['job', 'job_names'],
  ['pipeline', 'pipeline_names'],
  ['alert', 'alert_names'],
  ['dashboard', 'dashboard_names'],
  ['query', 'query_names'],
  ['genie_space', 'genie_space_names'],
]);

/** These come over REST, which lists only what is in the workspace that is asked. */
const LISTED_BY_OWN_WORKSPACE = ['dashboard', 'query', 'genie_space'];

/** Looks up many consumers, and the users who ran them, at once. */
export async function readConsumerNames(
  view: View,
  consumers: (Consumer & { user?: string | null })[],
): Promise<ConsumerNames> {
  const listings = await readListings(view, consumers);
  const listingsById = groupBy(listings, ({ id }) => id);

  const principals = await readSourceParts(view, 'principal_names', [
    ...consumers.flatMap((consumer) => (isPerson(consumer) ? consumer.id : (consumer.user ?? []))),
    ...listings.flatMap(({ owner }) => owner ?? []),
  ]);
  const people = new Map(principals.map(({ content }) => [content.id, content.name]));
  const nameOfUser = (user: string): string => people.get(user) ?? user;

  const origins = await readOrigins(view, [...consumers, ...listings]);

  return {
    nameOfUser,

    detailsOf(consumer) {
      if (isPerson(consumer)) {
        const person = nameOfUser(consumer.id);

        return { name: person, owner: person, url: null, isDeleted: false };
      }

      const listing = listingOf(consumer, listingsById.get(consumer.id) ?? []);

      return {
        name: consumer.kind === 'recipient' ? consumer.id : (listing?.name ?? null),
        owner: listing?.owner ? nameOfUser(listing.owner) : null,
        url: urlOf(consumer, listing, origins),
        isDeleted: listing?.isDeleted ?? false,
      };
    },
  };
}

/** The ids of the consumers whose names hold this text, in any case. The closest names come first. */
export async function searchConsumerNames(view: View, text: string): Promise<string[]> {
  const wanted = text.toLowerCase();

  const rows = await visible(view, 'inventory')
    .select('body')
    .where('kind', 'in', [...LISTS.values()])
    .where(contains(sql.ref('full_name'), wanted))
    .execute();

  const matches = rows
    .map((row) => contentOf<{ content: ConsumersWithId }>(row).content)
    .flatMap(({ id, consumers }) =>
      consumers.flatMap(({ name, isDeleted }) =>
        name?.toLowerCase().includes(wanted) ? { id, name, isDeleted } : [],
      ),
    )
    .sort(
      (a, b) =>
        a.name.length - b.name.length ||
        Number(a.isDeleted) - Number(b.isDeleted) ||
        compareText(a.id, b.id),
    );

  return uniq(matches.map(({ id }) => id));
}

function isPerson({ kind }: { kind: string }): boolean {
  return kind === 'user' || kind === 'engine';
}

async function readListings(view: View, consumers: Consumer[]): Promise<Listing[]> {
  const listings: Listing[][] = [];

  for (const [kind, list] of LISTS) {
    const ids = consumers.filter((consumer) => consumer.kind === kind).map(({ id }) => id);

    for (const { source, content } of await readSourceParts(view, list, ids))
      listings.push(content.consumers.map((each) => ({ ...each, kind, id: content.id, source })));
  }

  return listings.flat();
}

/** An unknown workspace, on either side, matches only if that leaves one workspace to choose. */
function listingOf({ kind, workspace }: Consumer, withSameId: Listing[]): Listing | undefined {
  const alike = withSameId.filter((listing) => listing.kind === kind);

  if (workspace !== null) {
    return (
      alike.find((listing) => listing.workspace === workspace) ??
      alike.find((listing) => listing.workspace === null)
    );
  }

  return new Set(alike.map((listing) => listing.workspace)).size === 1 ? alike[0] : undefined;
}

async function readOrigins(view: View, consumers: Consumer[]): Promise<Origins> {
  const origins: Origins = { ofWorkspace: new Map(), ofSource: new Map() };
  if (consumers.every(isPerson)) return origins;

  for (const { id, workspace } of await listSources(view)) {
    if (workspace) origins.ofSource.set(id, workspace.origin);
    if (workspace?.id) origins.ofWorkspace.set(workspace.id, workspace.origin);
  }

  const ids = consumers.flatMap(({ workspace }) => workspace ?? []);

  for (const { content } of await readSourceParts(view, 'workspace_urls', ids))
    origins.ofWorkspace.set(content.id, content.origin);

  return origins;
}

/** No link is better than one into the wrong workspace, where the id can be another job's. */
function urlOf(consumer: Consumer, listing: Listing | undefined, origins: Origins): string | null {
  const workspace = consumer.workspace ?? listing?.workspace ?? null;
  const ownSource = LISTED_BY_OWN_WORKSPACE.includes(consumer.kind) ? listing?.source : undefined;
  const origin = origins.ofWorkspace.get(workspace) ?? origins.ofSource.get(ownSource ?? null);

  return origin
    ? linkTo({ ...consumer, workspace }, origin, { isListed: listing !== undefined })
    : null;
}
