import { z } from 'zod';
import { isKind } from '../../model/errors.js';
import { warning } from '../../model/notes.js';
import type { Probe } from '../../model/probe.js';
import type { Cursor, Page } from '../../model/reads.js';
import { PageTokens } from '../../network/page-tokens.js';
import { truncate } from '../../text/phrases.js';
import type { DatabasePlace, Mapped } from './records.js';

export interface ReplyPage {
  replies: unknown[];
  next: string | undefined;
}

export interface PartitionBatch extends ReplyPage {
  /** Glue no longer finds the table that it has just listed. */
  isGone: boolean;
}

export type GlueProbe = Pick<Probe, 'access' | 'home' | 'memo' | 'notes'>;

/** Glue's three lists, as AWS gives them or as its CLI once saved them. */
export interface GlueListings {
  survey(): Promise<GlueProbe>;
  /** `catalog` is the one that was asked, for replies that do not name theirs. */
  databases(probe: Probe, token: string | undefined): Promise<ReplyPage & { catalog: string }>;
  tables(probe: Probe, place: DatabasePlace, token: string | undefined): Promise<ReplyPage>;
  jobs(probe: Probe, catalog: string, token: string | undefined): Promise<ReplyPage>;
}

/** The cursor after a list's last page, where no token is empty. */
const END = '';

/**
 * Follows a list to its end, through any empty pages. A token does not last for ever: if the one
 * that a read resumes from is refused, the list starts over.
 */
export async function* batches<Fetched extends ReplyPage>(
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

/** A page for each batch of a list, with the next one's token as its cursor. */
export async function* pagesOf<Fetched extends ReplyPage>(
  fetch: (token: string | undefined) => Promise<Fetched>,
  after: Cursor | undefined,
  map: (batch: Fetched) => Mapped[] | Promise<Mapped[]>,
): AsyncGenerator<Page<Mapped['items'][number]>> {
  if (after?.[0] === END) return;

  for await (const batch of batches(fetch, after?.[0])) {
    yield { ...together(await map(batch)), cursor: [batch.next || END] };
  }
}

export function together(parts: Mapped[]): Mapped {
  return { items: parts.flatMap(({ items }) => items), notes: parts.flatMap(({ notes }) => notes) };
}

/** A reply that makes no sense costs one warning. `standIns` keeps what is stored under its name. */
export function mapEach<Schema extends z.ZodType, Result>(
  replies: unknown[],
  schema: Schema,
  map: (reply: z.output<Schema>) => Result,
  standIns: (reply: unknown) => Mapped['items'] = () => [],
): (Result | Mapped)[] {
  return replies.map((reply) => {
    const parsed = schema.safeParse(reply);
    if (parsed.success) return map(parsed.data);

    const name = z.object({ Name: z.string() }).safeParse(reply).data?.Name ?? '';
    const [issue] = parsed.error.issues;
    const fault = `${issue?.path.join('.')}: ${issue?.message}`;

    return {
      items: standIns(reply),
      notes: [
        warning(
          'row_skipped',
          `Skipped Glue's entry ${truncate(JSON.stringify(name), 200)} (${fault}).`,
        ),
      ],
    };
  });
}
