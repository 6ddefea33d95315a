import { LakemapError } from '../../../model/errors.js';
import type { Principal } from '../../../model/principals.js';
import { PageTokens } from '../../../network/page-tokens.js';
import type { ScimClient, ScimList } from './scim-client.js';
import { SCIM_REPLIES } from './scim-replies.js';

export interface ScimPage {
  principals: Principal[];
  skipped: number;
  nextIndex: number;
}

/** A page can be short, so only an empty one ends a list. Groups come without their members. */
export async function* scimPages(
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
export async function* groupPages(
  client: ScimClient,
  firstIndex: number,
): AsyncGenerator<ScimPage> {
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
