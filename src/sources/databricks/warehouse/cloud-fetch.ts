import { createHash } from 'node:crypto';
import { z } from 'zod';
import { codeOf, LakemapError, messageOf } from '../../../model/errors.js';
import { type Note, warning } from '../../../model/notes.js';
import { DeadlineExceeded } from '../../../network/waiting.js';
import type { Row } from '../system-tables.js';
import { lastAttemptOf } from './driver-errors.js';
import { IncompleteReply } from './reply-checks.js';

/** A result could not be downloaded from cloud storage. The message is a short reason. */
export class LinkFailure extends LakemapError {
  constructor(reason: string) {
    super('transient', reason);
  }

  toNote(warehouseId: string): Note {
    return warning(
      'cloud_fetch_off',
      `Results of the warehouse ${warehouseId} could not be downloaded from cloud storage (${this.message}), so they are read inline, which is slower. Allow the workspace's storage in the proxy or firewall, or set use_cloud_fetch: false.`,
    );
  }
}

const warehouseReply = z.union([
  z.object({ statusCode: z.number() }),
  z.object({ name: z.literal('Status Error') }),
  z.object({ errorCode: z.string(), response: z.object({}) }),
]);

/**
 * Classifies an error met while reading a linked result. A proxy can return anything in place of a
 * file, so every error that did not come from the warehouse is blamed on the link.
 */
export function asLinkFailure(error: unknown): LinkFailure | undefined {
  if (error instanceof DeadlineExceeded) return new LinkFailure('a download stalled');
  if (error instanceof IncompleteReply) return new LinkFailure('a reply had no links');

  const cause = lastAttemptOf(error);
  const text = messageOf(cause);

  const isFromWarehouse =
    cause instanceof LakemapError ||
    warehouseReply.safeParse(cause).success ||
    text.includes('/sql/1.0/warehouses/');
  if (isFromWarehouse) return undefined;

  // The text is never passed on: it can hold the link, which is a credential.
  const status = /^(?:CloudFetch HTTP error|Hive driver:) (\d{3})/.exec(messageOf(error))?.[1];

  if (status) return new LinkFailure(`HTTP ${status}`);
  if (/link has expired/i.test(text)) return new LinkFailure('a link had expired');

  return new LinkFailure(codeOf(cause) ?? 'no readable file came');
}

/** A digest of the rows that a reader has had, so that a rerun of the statement can skip them. */
export class DeliveredRows {
  #count = 0;
  readonly #digest = createHash('sha256');

  add(rows: Row[]): void {
    this.#count += rows.length;
    for (const row of rows) this.#digest.update(JSON.stringify(row));
  }

  /** Yields the rows after those delivered. It throws unless `result` starts with the same rows. */
  async *restOf(result: AsyncIterable<Row[]>): AsyncGenerator<Row[]> {
    const repeated = new DeliveredRows();
    let hasCaughtUp = this.#count === 0;

    for await (const rows of result) {
      const known = rows.slice(0, this.#count - repeated.#count);
      repeated.add(known);

      if (!hasCaughtUp && repeated.#count === this.#count) {
        hasCaughtUp = repeated.#digest.digest().equals(this.#digest.digest());
        if (!hasCaughtUp) break;
      }

      if (hasCaughtUp) yield rows.slice(known.length);
    }

    if (hasCaughtUp) return;

    throw new LakemapError(
      'transient',
      'A result changed while it was being read again inline. The read goes on from its last checkpoint.',
    );
  }
}
