import { z } from 'zod';
import { describeNote, type Note } from '../model/notes.js';
import { SinkResult } from '../model/publishing.js';
import { isoTime } from '../model/time.js';
import type { View } from '../store/schema.js';
import { counted, formatCount } from '../text/phrases.js';
import { listPublications, type Publication } from './ledger/publications.js';

const SinkNote = z.object({ code: z.string(), message: z.string() });

/** One publication of a run to a sink. */
export const SinkReport = SinkResult.extend({
  type: z.string(),
  run: z.int(),
  started_at: z.string(),
  finished_at: z.string().nullable(),
  warnings: z.array(SinkNote),
  left_out: z.array(SinkNote),
});

export type SinkReport = z.infer<typeof SinkReport>;

export function reportPublication(publication: Publication): SinkReport {
  const { name, type, run, status, counts, notes, error } = publication;

  const described = (level: Note['level']): SinkReport['warnings'] =>
    notes
      .filter((note) => note.level === level)
      .map((note) => ({ code: note.code, message: describeNote(note) }));

  return {
    sink: name,
    type,
    run,
    status,
    ...counts,
    started_at: isoTime(publication.startedAt),
    finished_at: isoTime(publication.finishedAt),
    warnings: described('warning'),
    left_out: described('left_out'),
    error,
  };
}

/** The latest publication of a run to each sink. */
export async function latestPublications({ db, run }: View): Promise<Publication[]> {
  const latest = new Map((await listPublications(db, { run })).map((each) => [each.sink, each]));

  return [...latest.values()];
}

export async function reportSinks(view: View): Promise<SinkReport[]> {
  return (await latestPublications(view)).map(reportPublication);
}

export function describePublishing({ sent, unchanged, retracted, refused }: SinkResult): string {
  const others = Object.entries({ unchanged, retracted, refused }).flatMap(([what, count]) =>
    count > 0 ? `${formatCount(count)} ${what}` : [],
  );

  return [`${counted(sent, 'record')} sent`, ...others].join(', ');
}
