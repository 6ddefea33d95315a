import { isKind, LakemapError } from '../../../model/errors.js';
import type { InventoryRecord } from '../../../model/inventory.js';
import { countedWarning } from '../../../model/notes.js';
import type { Access } from '../../../model/probe.js';
import type { Cursor, Page } from '../../../model/reads.js';
import type { RelationName } from '../relations.js';
import type { RelationStatuses } from '../system-tables.js';
import { type MembershipSource, toMembershipRecord } from './membership-source.js';
import { SCIM_CURE, type ScimClient, type ScimList } from './scim-client.js';
import { groupPages, scimPages } from './scim-pages.js';

/** Groups list their members by id, and the other two lists say what grants call those. */
const LISTS: ScimList[] = ['Groups', 'Users', 'ServicePrincipals'];

/** In a cursor: some group has been seen with a member. */
const SEEN = 'members';

/** Each costs a request, and the read that follows the probe goes through them all. */
const MOST_GROUPS_PROBED = 20;

export class ScimMembership implements MembershipSource {
  readonly relations: RelationName[] = [];
  readonly #client: ScimClient;

  constructor(client: ScimClient) {
    this.#client = client;
  }

  /** Reads as far as the first member, since being shown none raises no error. */
  async access(): Promise<Access> {
    try {
      for await (const { cursor } of this.read({}, undefined)) {
        if (cursor[2] === SEEN || Number(cursor[1]) > MOST_GROUPS_PROBED) break;
      }

      return { state: 'readable' };
    } catch (error) {
      if (!isKind(error, 'denied', 'missing')) throw error;

      const problem = error.message.replace(` ${SCIM_CURE}`, '');

      return {
        state: 'unreadable',
        problem,
        cure: problem === error.message ? 'To do without it, set scim: false.' : SCIM_CURE,
      };
    }
  }

  async *read(
    _relations: RelationStatuses,
    after: Cursor | undefined,
  ): AsyncGenerator<Page<InventoryRecord>> {
    const [firstList = 'Groups', firstIndex = '1', seen] = after ?? [];
    let hasMembers = seen === SEEN;

    for (const list of LISTS.slice(LISTS.indexOf(firstList as ScimList))) {
      const start = list === firstList ? Number(firstIndex) : 1;
      const pages =
        list === 'Groups' ? groupPages(this.#client, start) : scimPages(this.#client, list, start);

      for await (const { principals, skipped, nextIndex } of pages) {
        hasMembers ||= principals.some((each) => each.type === 'group' && each.members.length > 0);

        const remark = `of SCIM's ${list} skipped, for want of a name or an id.`;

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
}
