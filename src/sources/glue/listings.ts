import pMap from 'p-map';
import { z } from 'zod';
import { isKind } from '../../model/errors.js';
import type { InventoryRecord } from '../../model/inventory.js';
import { warning } from '../../model/notes.js';
import type { Probe } from '../../model/probe.js';
import type { Cursor, Page } from '../../model/reads.js';
import { PageTokens } from '../../network/page-tokens.js';
import { truncate } from '../../text/phrases.js';
import type { DatabasePlace, MappedRecords } from './records.js';

export interface ReplyPage {
  replies: unknown[];
  next: string | undefined;
}

/** Glue's three lists, as AWS gives them or as an export holds them. */
export interface GlueListings {
  probe(): Promise<Probe>;
  /** `catalog` is the catalog that was asked, since a reply may not name its own. */
  databases(probe: Probe, token: string | undefined): Promise<ReplyPage & { catalog: string }>;
  tables(probe: Probe, place: DatabasePlace, token: string | undefined): Promise<ReplyPage>;
  jobs(probe: Probe, catalog: string, token: string | undefined): Promise<ReplyPage>;
}

/** The cursor after a list's last page. No real token is empty. */
const END = '';

/** Only jobs have to wait, for their scripts and connections. */
const ENTRIES_AT_ONCE = 4;

/**
 * Follows a list to its end, through any empty pages. Tokens expire, so if AWS refuses the one
 * that a read resumes from, the list starts over.
 */
export async function* followPages<Fetched extends ReplyPage>(
  fetch: (token: string | undefined) => Promise<Fetched>,
  resumeAt: string | undefined,
): AsyncGenerator<Fetched & { token: string | undefined }> {
  const tokens = new PageTokens('AWS');
  let token = resumeAt;

  let batch = await fetch(token).catch((error) => {
    if (token === undefined || !isKind(error, 'missing')) throw error;

    token = undefined;

    return fetch(token);
  });

  for (;;) {
    yield { ...batch, token };

    if (!batch.next) return;

    token = tokens.follow(batch.next);
    batch = await fetch(token);
  }
}

/** Maps each page of a list to a page of records, whose cursor is the next page's token. */
export async function* pagesOf<Fetched extends ReplyPage>(
  fetch: (token: string | undefined) => Promise<Fetched>,
  after: Cursor | undefined,
  map: (batch: Fetched) => Promise<MappedRecords[]>,
): AsyncGenerator<Page<InventoryRecord>> {
  if (after?.[0] === END) return;

  for await (const batch of followPages(fetch, after?.[0])) {
    yield { ...mergeMapped(await map(batch)), cursor: [batch.next || END] };
  }
}

export function mergeMapped(parts: MappedRecords[]): Required<MappedRecords> {
  return {
    items: parts.flatMap(({ items }) => items),
    notes: parts.flatMap(({ notes = [] }) => notes),
  };
}

/** An invalid entry gives a warning, and `placeholders` that keep its stored records from removal. */
export function mapEach<Schema extends z.ZodType>(
  replies: unknown[],
  schema: Schema,
  map: (reply: z.output<Schema>) => MappedRecords | Promise<MappedRecords>,
  placeholders: (reply: unknown) => InventoryRecord[] = () => [],
): Promise<MappedRecords[]> {
  const mapOne = async (reply: unknown): Promise<MappedRecords> => {
    const parsed = schema.safeParse(reply);
    if (parsed.success) return map(parsed.data);

    const name = z.object({ Name: z.string() }).safeParse(reply).data?.Name ?? '';
    const [issue] = parsed.error.issues;
    const fault = `${issue?.path.join('.')}: ${issue?.message}`;
    const message = `Skipped Glue's entry ${truncate(JSON.stringify(name), 200)} (${fault}).`;

    return { items: placeholders(reply), notes: [warning('row_skipped', message)] };
  };

  return pMap(replies, mapOne, { concurrency: ENTRIES_AT_ONCE });
}
