import { z } from 'zod';
import type { Note } from '../../model/notes.js';
import { FileOutput } from '../file-output.js';
import type { ChangedRecord, Sink, SinkParts } from '../sink.js';
import { SinkServer } from '../sink-server.js';
import type { OpenLineageSettings } from './config.js';
import { type EventContent, type EventDraft, listEvents, toRunEvent } from './events.js';
import { type Facets, toFacets } from './facets.js';
import { deletionOf, type SentFacets, withLostFacets } from './lost-facets.js';
import { fileTransport, httpTransport } from './transports.js';

/** What is needed to retract the event later. */
interface Memo {
  job: SentFacets;
  output: SentFacets;
  role: EventDraft['role'];
}

/** OpenMetadata answers 200 to an event whose datasets it does not have, and drops it. */
const noEdgesCreated = z.object({ lineageEdgesCreated: z.literal(0) });

const UNRESOLVED: Note = {
  level: 'left_out',
  code: 'absent_on_server',
  unit: 'event',
  message: 'left waiting, since the receiver drew no edge for it. It may lack the tables.',
  count: 1,
};

/** Sends OpenLineage run events to a file or a receiver. */
export function openLineageSink(
  settings: OpenLineageSettings,
  parts: SinkParts,
): Sink<EventDraft, Memo> {
  const { to } = settings;
  const { emit, ...transport } =
    'path' in to
      ? fileTransport(new FileOutput(to.path, parts.home))
      : httpTransport(new SinkServer(to, parts));

  return {
    ...transport,
    listings: [
      { name: 'events', read: (sourceView, after) => listEvents(sourceView, settings, after) },
    ],
    isRetractable: () => true,
    canReturn: (_listing, { role }) => role === 'table',
    presumedMemo: (_listing, body) => prepare({ body, earlier: undefined }, false).receipt.accepted,
    holdsSql: (_listing, { earlier }) => earlier.job.facets.includes('sql'),

    async send({ items }, mayRemove) {
      const prepared = items.map((change) => prepare(change, mayRemove));
      const replies = await emit(prepared.map(({ event }) => toRunEvent(event, event.time)));

      return prepared.map(({ receipt, event }, index) =>
        event.inputs.length > 0 && noEdgesCreated.safeParse(replies[index]).success
          ? { ...receipt, waiting: UNRESOLVED }
          : receipt,
      );
    },

    async retract({ items }, asOf) {
      await emit(items.map(({ earlier }) => toRunEvent(retractionOf(earlier), asOf)));
    },

    async eraseSql({ items }, asOf) {
      const jobs = items.map(({ earlier: { job } }) => ({ ...job, facets: deletionOf(['sql']) }));

      await emit(jobs.map((job) => toRunEvent({ job, inputs: [], outputs: [] }, asOf)));

      return items.map(({ earlier }) => ({ ...earlier, job: { ...earlier.job, facets: [] } }));
    },
  };
}

function prepare(
  { body, earlier, hasReturned }: Omit<ChangedRecord<EventDraft, Memo>, 'key'>,
  mayRemove: boolean,
): { event: EventDraft; receipt: { accepted: Memo; owesRemovals: boolean } } {
  const job = withLostFacets(body.job, earlier?.job, mayRemove);
  const output = withLostFacets(body.outputs[0], earlier?.output, mayRemove);
  const facets = { ...output.sent.facets, ...(hasReturned && lifecycle('CREATE')) };

  return {
    event: { ...body, job: job.sent, outputs: [{ ...output.sent, facets }] },
    receipt: {
      accepted: { job: job.held, output: output.held, role: body.role },
      owesRemovals: job.owesRemovals || output.owesRemovals,
    },
  };
}

/** The spec has no deletion, so a table is reported as dropped, and a job as reading nothing. */
function retractionOf({ job, output, role }: Memo): EventContent {
  const outputs = {
    table: [{ ...output, facets: lifecycle('DROP') }],
    outsider: [{ ...output, facets: deletionOf(output.facets) }],
    // This job's table still exists, and Marquez would clear it if it were named here.
    further: [],
  }[role];

  return { job: { ...job, facets: deletionOf(job.facets) }, inputs: [], outputs };
}

function lifecycle(lifecycleStateChange: 'CREATE' | 'DROP'): Facets {
  return toFacets({ lifecycleStateChange: { lifecycleStateChange } });
}
