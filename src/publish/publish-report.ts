import { describeNote, type Note } from '../model/notes.js';
import type { SinkResult } from '../model/publishing.js';
import { isoTime } from '../model/time.js';
import type { View } from '../store/schema.js';
import { counted, formatCount } from '../text/phrases.js';
import { listPublications, type Publication } from './ledger/publications.js';

/** The public JSON of one sending of a run to a sink. */
export interface SinkReport extends SinkResult {
  type: string;
  run: number;
  started_at: string;
  finished_at: string | null;
  warnings: { code: string; message: string }[];
  left_out: { code: string; message: string }[];
}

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

/** The latest sending of a run to each sink. */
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
