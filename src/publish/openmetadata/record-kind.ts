import type { Note } from '../../model/notes.js';
import type { Cursor, Page } from '../../model/reads.js';
import type { ChangedRecord, Receipt, SinkRecord } from '../sink.js';
import type { SourceView } from '../source-view.js';
import type { Naming } from './naming.js';
import type { OpenMetadataSession } from './session.js';

/** One kind of record: how it is read from the map, sent and retracted. */
export interface RecordKind<Body = unknown, Memo = unknown> {
  name: string;
  read(
    sourceView: SourceView,
    naming: Naming,
    after: Cursor | undefined,
  ): AsyncIterable<Page<SinkRecord<Body>>>;
  send(
    session: OpenMetadataSession,
    changes: ChangedRecord<Body, Memo>[],
    mayRemove: boolean,
  ): Promise<Receipt<Memo>[]>;
  /** Without this, a record that has gone is only dropped from the ledger. */
  retract?(session: OpenMetadataSession, gone: NonNullable<Memo>[]): Promise<unknown[]>;
  /** Removes lakemap's SQL from a record that has gone, and returns its new memo. */
  eraseSql?(
    session: OpenMetadataSession,
    earlier: NonNullable<Memo>,
    sourceView: SourceView,
  ): Promise<Memo>;
  canReturn?: boolean;
  presumedMemo?(body: Body): Memo;
}

/** Concatenates paged streams. The first part of a cursor is the index of the stream. */
export async function* concatPages<Item>(
  streams: ((after: Cursor | undefined) => AsyncIterable<Page<Item>>)[],
  after: Cursor | undefined,
): AsyncGenerator<Page<Item>> {
  const current = Number(after?.[0] ?? 0);

  for (const [index, read] of streams.entries()) {
    if (index < current) continue;

    for await (const page of read(index === current ? after?.slice(1) : undefined)) {
      yield { ...page, cursor: [String(index), ...page.cursor] };
    }
  }
}

export function waitingFor(unit: string): Note {
  return {
    level: 'left_out',
    code: 'absent_on_server',
    unit,
    message: 'left waiting for a table or column that the server does not have.',
    count: 1,
  };
}
