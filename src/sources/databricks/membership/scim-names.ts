import { isKind } from '../../../model/errors.js';
import type { InventoryRecord } from '../../../model/inventory.js';
import type { Access } from '../../../model/probe.js';
import type { Cursor, Page } from '../../../model/reads.js';
import type { RelationName } from '../relations.js';
import type { RelationStatuses } from '../system-tables.js';
import { type MembershipSource, toMembershipRecord } from './membership-source.js';
import { SCIM_CURE, type ScimClient, type ScimList } from './scim-client.js';
import { scimPages } from './scim-pages.js';

const LISTS: ScimList[] = ['Groups', 'ServicePrincipals'];

/** Only the names of groups and service principals, which say what an owner is. It takes no admin. */
export class ScimNames implements MembershipSource {
  readonly relations: RelationName[] = [];
  readonly #client: ScimClient;

  constructor(client: ScimClient) {
    this.#client = client;
  }

  async access(): Promise<Access> {
    try {
      await this.#client.page('Groups', 1);

      return { state: 'readable' };
    } catch (error) {
      if (!isKind(error, 'denied')) throw error;

      return {
        state: 'unreadable',
        problem: error.message.replace(` ${SCIM_CURE}`, ''),
        cure: 'Without it, a group that owns something is taken for a user. To go by names alone, set scim: false.',
      };
    }
  }

  async *read(
    _relations: RelationStatuses,
    [firstList = 'Groups', firstIndex = '1']: Cursor = [],
  ): AsyncGenerator<Page<InventoryRecord>> {
    for (const list of LISTS.slice(LISTS.indexOf(firstList as ScimList))) {
      const pages = scimPages(this.#client, list, list === firstList ? Number(firstIndex) : 1);

      for await (const { principals, nextIndex } of pages) {
        yield { items: principals.map(toMembershipRecord), cursor: [list, String(nextIndex)] };
      }
    }
  }
}
