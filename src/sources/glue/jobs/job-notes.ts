import type { LakemapError } from '../../../model/errors.js';
import type { JobNode } from '../../../model/jobs.js';
import { countedWarning, type Note, warning } from '../../../model/notes.js';

/** A missing grant hits every job alike, so denied jobs are counted rather than named. */
export function jobUnread(job: string, fault: LakemapError): Note {
  const message = `could not be read whole, so any earlier lineage is kept. ${fault.message}`;

  return fault.kind === 'denied'
    ? countedWarning('job_unread', 1, 'job', message)
    : warning('job_unread', `The job ${job} ${message}`);
}

export function graphWarnings(nodes: JobNode[]): Note[] {
  const unknownEnds = nodes.filter(({ role, ends }) => role !== 'transform' && ends.length === 0);

  return [
    countedWarning(
      'job_without_graph',
      Number(nodes.length === 0),
      'job',
      'with no graph, and so no lineage. Glue has one only for visual jobs and for scripts that it generated.',
    ),
    countedWarning(
      'job_end_unknown',
      unknownEnds.length,
      'job node',
      'left out of lineage, for reading or writing a variable or an unknown connection.',
    ),
  ];
}

export function scriptUnread(fault: LakemapError): Note {
  const message = `whose script could not be read, which costs no lineage. ${fault.message}`;

  return countedWarning('job_script_unread', 1, 'visual job', message);
}
