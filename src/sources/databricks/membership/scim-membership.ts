import { LakemapError, recover } from '../../../model/errors.js';
import type { InventoryRecord } from '../../../model/inventory.js';
import { countedWarning } from '../../../model/notes.js';
import type { Principal } from '../../../model/principals.js';
import type { Access } from '../../../model/probe.js';
import type { Cursor, Page } from '../../../model/reads.js';
import { PageTokens } from '../../../network/page-tokens.js';
import { type MembershipSource, toMembershipRecord } from './membership-source.js';
import { SCIM_CURE, type ScimClient, type ScimList } from './scim-client.js';
import { SCIM_REPLIES } from './scim-replies.js';

interface ScimPage {
  principals: Principal[];
  skipped: number;
  nextIndex: number;
}

/** Groups list their members by id, and the other two lists give those ids the names that grants use. */
const LISTS: ScimList[] = ['Groups', 'Users', 'ServicePrincipals'];

/** Marks a cursor once some group has been seen with a member. */
const SEEN = 'members';

/** Each group costs a request, and the read that follows the probe goes through them all anyway. */
const MOST_GROUPS_PROBED = 20;

/** Groups with their members. Only an admin is shown those. */
export function scimMembership(client: ScimClient): MembershipSource {
  return {
    relations: [],
    read: (_, after) => readMembers(client, after),
    access: () =>
      findFirstMember(client).catch(
        recover(['denied', 'missing'], ({ message }) =>
          unreadable(
            message,
            message.includes(` ${SCIM_CURE}`) ? SCIM_CURE : 'To do without it, set scim: false.',
          ),
        ),
      ),
  };
}

/** Only the names of groups and service principals, which say what an owner is. It needs no admin. */
export function scimNames(client: ScimClient): MembershipSource {
  const lists: ScimList[] = ['Groups', 'ServicePrincipals'];
  const cure =
    'Without it, a group that owns something is taken for a user. To go by names alone, set scim: false.';

  return {
    relations: [],
    access: () =>
      client.page('Groups', 1).then(
        (): Access => ({ state: 'readable' }),
        recover(['denied'], ({ message }) => unreadable(message, cure)),
      ),

    async *read(_, after) {
      for (const [list, start] of remainingLists(lists, after)) {
        for await (const { principals, nextIndex } of scimPages(client, list, start)) {
          yield { items: principals.map(toMembershipRecord), cursor: [list, String(nextIndex)] };
        }
      }
    },
  };
}

/** SCIM hides members without any error, so the probe must read until it sees one. */
async function findFirstMember(client: ScimClient): Promise<Access> {
  for await (const { cursor } of readMembers(client, undefined)) {
    if (cursor[2] === SEEN || Number(cursor[1]) > MOST_GROUPS_PROBED) break;
  }

  return { state: 'readable' };
}

async function* readMembers(
  client: ScimClient,
  after: Cursor | undefined,
): AsyncGenerator<Page<InventoryRecord>> {
  let hasMembers = after?.[2] === SEEN;

  for (const [list, start] of remainingLists(LISTS, after)) {
    const pages = list === 'Groups' ? groupPages(client, start) : scimPages(client, list, start);
    const remark = `of SCIM's ${list} skipped, for want of a name or an id.`;

    for await (const { principals, skipped, nextIndex } of pages) {
      hasMembers ||= principals.some((each) => each.type === 'group' && each.members.length > 0);

      yield {
        items: principals.map(toMembershipRecord),
        cursor: [list, String(nextIndex), hasMembers ? SEEN : ''],
        notes: skipped > 0 ? [countedWarning('row_skipped', skipped, 'record', remark)] : [],
      };
    }

    if (!hasMembers) {
      throw new LakemapError(
        'denied',
        `SCIM lists no member of any group, as it does for a caller who is not an admin. ${SCIM_CURE}`,
      );
    }
  }
}

/** A page can be short, so only an empty one ends a list. Groups come without their members. */
async function* scimPages(
  client: ScimClient,
  list: ScimList,
  firstIndex: number,
): AsyncGenerator<ScimPage> {
  const doing = `Listing ${list} over SCIM`;
  const pages = new PageTokens(doing);
  let nextIndex = firstIndex;
  let total: number | undefined;

  for (;;) {
    const { Resources: resources, totalResults } = await client.page(list, nextIndex);
    total = totalResults ?? total;

    if (!resources?.length) {
      // SCIM omits an empty list, so only the total tells the end of the list from a damaged reply.
      if (total === undefined ? resources : total < nextIndex) return;

      throw new LakemapError(
        'missing',
        `${doing} gave a page without its entries. Check any proxy in front of the workspace.`,
      );
    }

    pages.follow(JSON.stringify(resources));

    const principals = resources.flatMap((each) => SCIM_REPLIES[list].safeParse(each).data ?? []);

    nextIndex += resources.length;
    yield { principals, skipped: resources.length - principals.length, nextIndex };
  }
}

/**
 * A large workspace times out when asked to list its groups with their members, so each group is
 * asked about alone, and is a page of its own.
 */
async function* groupPages(client: ScimClient, firstIndex: number): AsyncGenerator<ScimPage> {
  let pageStart = firstIndex;

  for await (const { principals, skipped, nextIndex } of scimPages(client, 'Groups', firstIndex)) {
    for (const [position, listed] of principals.entries()) {
      const group = listed.id === null ? listed : await client.group(listed.id);

      yield { principals: group ? [group] : [], skipped: 0, nextIndex: pageStart + position + 1 };
    }

    if (skipped > 0) yield { principals: [], skipped, nextIndex };
    pageStart = nextIndex;
  }
}

/** The lists that are still to be read after a cursor, each with the index at which to start. */
function remainingLists(
  lists: ScimList[],
  [first = 'Groups', index = '1']: Cursor = [],
): [ScimList, number][] {
  return lists
    .slice(lists.indexOf(first as ScimList))
    .map((list) => [list, list === first ? Number(index) : 1]);
}

function unreadable(message: string, cure: string): Access {
  return { state: 'unreadable', problem: message.replace(` ${SCIM_CURE}`, ''), cure };
}
