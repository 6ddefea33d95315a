import type { Progress } from '../../engine/progress.js';
import { LakemapError } from '../../model/errors.js';
import { type Note, warning } from '../../model/notes.js';
import { NOTHING_PUBLISHED, type PublishCounts } from '../../model/publishing.js';
import type { Db } from '../../store/schema.js';
import { formatCount } from '../../text/phrases.js';
import { type Publication, updatePublication } from './publications.js';

const MOST_NOTES = 200;

/** Past this many refusals in a row, the fault is not in the records. */
const MOST_REFUSALS = 1000;

type Write = (transaction: Db) => Promise<void>;

/** The counts and notes of a publication, which commit together with each change to the ledger. */
export class PublicationTally {
  readonly #db: Db;
  readonly #progress: Progress;
  #publication: Publication;
  #counts: PublishCounts;
  #notes: Note[];
  #refusalsInARow = 0;
  readonly #isFile: boolean;
  readonly #deferred: Write[] = [];

  /** Each attempt writes a file from its start, so its tally starts at zero and it never advances. */
  constructor(db: Db, stored: Publication, progress: Progress, isFile: boolean) {
    this.#db = db;
    this.#progress = progress;
    this.#isFile = isFile;
    this.#publication = isFile
      ? { ...stored, position: null, counts: NOTHING_PUBLISHED, notes: [] }
      : stored;
    this.#counts = { ...this.#publication.counts };
    this.#notes = [...this.#publication.notes];
  }

  get publication(): Publication {
    return this.#publication;
  }

  count(what: Exclude<keyof PublishCounts, 'refused'>, records = 1): void {
    this.#counts[what] += records;
    if (records > 0) this.#refusalsInARow = 0;
  }

  refused(key: string, reason: string): void {
    const note = warning(
      'record_refused',
      `${key} was refused, and is tried again next time. ${reason}`,
    );

    this.#refusalsInARow += 1;
    if (this.#notes.some(({ message }) => message === note.message)) return;

    this.#counts.refused += 1;
    this.note([note]);

    if (this.#refusalsInARow >= MOST_REFUSALS) {
      throw new LakemapError(
        'invalid',
        `The server has refused ${formatCount(MOST_REFUSALS)} records in a row. Check what the sink's token may do. The last reason: ${reason}`,
      );
    }
  }

  note(notes: Note[]): void {
    for (const note of notes.filter(({ count }) => count > 0)) {
      const index = this.#notes.findIndex(
        ({ message, unit }) => message === note.message && unit === note.unit,
      );
      const known = this.#notes[index];

      if (known) this.#notes[index] = { ...known, count: known.count + note.count };
      else if (this.#notes.length < MOST_NOTES) this.#notes.push(note);
    }
  }

  /** Commits a change to the ledger together with the tally. With `advances`, earlier failures stop counting. */
  async commit(
    {
      advances,
      ...change
    }: Partial<Pick<Publication, 'position' | 'waiting' | 'inFlight' | 'settings'>> & {
      advances: boolean;
    },
    write: Write = async () => {},
  ): Promise<void> {
    this.#publication = await this.#db.transaction().execute(async (transaction) => {
      const moved = await updatePublication(transaction, this.#publication, {
        waiting: null,
        ...change,
        counts: this.#counts,
        notes: this.#notes,
      });
      await write(transaction);

      return moved;
    });

    await (advances && !this.#isFile ? this.#progress.advance() : this.#progress.yield());
  }

  /** Records removals in the ledger. For a file this waits for `finish`, since half a file is discarded. */
  commitRemovals(advances: boolean, write: Write): Promise<void> {
    if (!this.#isFile) return this.commit({ advances }, write);

    this.#deferred.push(write);

    return this.commit({ advances });
  }

  finish(): Promise<void> {
    return this.commit({ advances: true }, async (transaction) => {
      for (const write of this.#deferred) await write(transaction);
    });
  }
}
