import { z } from 'zod';
import { LakemapError } from '../../model/errors.js';
import type { Note } from '../../model/notes.js';
import type { Reply } from '../../network/send-request.js';
import { parseJson } from '../../text/json.js';
import { FileOutput } from '../file-output.js';
import {
  type Batch,
  BatchRefused,
  type Change,
  type Erasure,
  type Listing,
  type Receipt,
  type Remembered,
  type Sink,
  type SinkParts,
} from '../sink.js';
import { isSuccess, SinkServer } from '../sink-server.js';
import type { OpenLineageSettings, Receiver } from './config.js';
import { type EventDataset, type EventDraft, listEvents, toRunEvent } from './events.js';
import { type Facets, toFacets } from './facets.js';
import { deletionOf, type SentFacets, withLostFacets } from './lost-facets.js';

/** What is needed to retract the event later. */
interface Memo {
  job: SentFacets;
  output: SentFacets;
  role: EventDraft['role'];
}

/** OpenMetadata answers 200 to an event whose datasets it does not have, and drops it. */
const noEdgesCreated = z.object({ lineageEdgesCreated: z.literal(0) });

const STATUS_TEXT = /^(ok|created|accepted)?$/i;

const UNRESOLVED: Note = {
  level: 'left_out',
  code: 'absent_on_server',
  unit: 'event',
  message: 'left waiting, since the receiver drew no edge for it. It may lack the tables.',
  count: 1,
};

/** Sends OpenLineage run events, as the lines of a file or in one request each. */
export class OpenLineageSink implements Sink<EventDraft, Memo> {
  readonly listings: Listing<EventDraft>[];
  readonly holdsEverything: boolean;
  readonly batchSize: number;
  readonly concurrency: number;
  readonly #to: FileOutput | SinkServer;

  constructor(settings: OpenLineageSettings, parts: SinkParts) {
    const { to } = settings;

    this.listings = [
      { name: 'events', read: (estate, after) => listEvents(estate, settings, after) },
    ];
    this.#to = 'path' in to ? new FileOutput(to.path, parts.home) : serverOf(to, parts);
    this.holdsEverything = 'path' in to;

    // Receivers do not agree on a batch format.
    this.batchSize = this.holdsEverything ? 200 : 1;
    this.concurrency = this.holdsEverything ? 1 : 8;
  }

  /** The spec has no endpoint to read, but any reply shows that the address and the token work. */
  async check(): Promise<string> {
    if (this.#to instanceof FileOutput) return this.#to.check();

    const reply = await this.#to.request({ method: 'GET', path: '' });
    if (isSuccess(reply)) checkIsReceiver(this.#to, reply);

    return 'The receiver answers. No event was sent.';
  }

  async open(): Promise<void> {
    if (this.#to instanceof FileOutput) await this.#to.open();
  }

  async send(
    { items }: Batch<Change<EventDraft, Memo>>,
    mayRemove: boolean,
  ): Promise<Receipt<Memo>[]> {
    const prepared = items.map(({ body, earlier, hasReturned }) => {
      const { job, inputs, outputs, role, time } = body;

      const ofJob = withLostFacets(job, earlier?.job, mayRemove);
      const ofOutput = withLostFacets(outputs[0], earlier?.output, mayRemove);

      const facets = { ...ofOutput.sent.facets, ...(hasReturned && lifecycle('CREATE')) };

      return {
        event: toRunEvent(
          { job: ofJob.sent, inputs, outputs: [{ ...ofOutput.sent, facets }] },
          time,
        ),
        hasInputs: inputs.length > 0,
        receipt: {
          accepted: { job: ofJob.held, output: ofOutput.held, role },
          owesRemovals: ofJob.owesRemovals || ofOutput.owesRemovals,
        },
      };
    });

    const replies = await this.#emit(prepared.map(({ event }) => event));

    return prepared.map(({ receipt, hasInputs }, index) =>
      hasInputs && noEdgesCreated.safeParse(replies[index]).success
        ? { ...receipt, waiting: UNRESOLVED }
        : receipt,
    );
  }

  /** The spec has no deletion, so a table is reported as dropped, and a job as reading nothing. */
  async retract({ items }: Batch<Remembered<Memo>>, asOf: number): Promise<void> {
    await this.#emit(
      items.map(({ earlier: { job, output, role } }) => {
        // The table of a `further` job still exists, and Marquez would clear it if it were named
        // here.
        const outputs = {
          table: [{ ...output, facets: lifecycle('DROP') }],
          outsider: [{ ...output, facets: deletionOf(output.facets) }],
          further: [],
        }[role];

        return toRunEvent(
          { job: { ...job, facets: deletionOf(job.facets) }, inputs: [], outputs },
          asOf,
        );
      }),
    );
  }

  isRetractable(): boolean {
    return true;
  }

  canReturn(_listing: string, { role }: Memo): boolean {
    return role === 'table';
  }

  presumedMemo(_listing: string, { job, outputs: [output], role }: EventDraft): Memo {
    const heldOf = (dataset: EventDataset): SentFacets =>
      withLostFacets(dataset, undefined, false).held;

    return { job: heldOf(job), output: heldOf(output), role };
  }

  holdsSql(_listing: string, { earlier }: Remembered<Memo>): boolean {
    return earlier.job.facets.includes('sql');
  }

  async eraseSql({ items }: Batch<Erasure<Memo>>, asOf: number): Promise<Memo[]> {
    await this.#emit(
      items.map(({ earlier: { job } }) =>
        toRunEvent({ job: { ...job, facets: deletionOf(['sql']) }, inputs: [], outputs: [] }, asOf),
      ),
    );

    return items.map(({ earlier }) => ({ ...earlier, job: { ...earlier.job, facets: [] } }));
  }

  async close(isWhole: boolean): Promise<void> {
    if (this.#to instanceof FileOutput) await this.#to.close(isWhole);
  }

  /** Returns the receiver's reply to each event. */
  async #emit(events: object[]): Promise<unknown[]> {
    const to = this.#to;
    const replies: unknown[] = [];

    if (to instanceof FileOutput) {
      await to.write(events.map((event) => `${JSON.stringify(event)}\n`).join(''));

      return replies;
    }

    for (const event of events) {
      const reply = await to.request({ method: 'POST', path: '', body: JSON.stringify(event) });

      if ([403, 404, 405].includes(reply.status)) {
        throw new LakemapError(
          'invalid',
          `The receiver takes no events there (${to.reasonOf(reply)}). Check the sink's url, endpoint and token.`,
        );
      }
      if (!isSuccess(reply)) throw new BatchRefused(to.reasonOf(reply));

      checkIsReceiver(to, reply);
      replies.push(parseJson(reply.body));
    }

    return replies;
  }
}

function lifecycle(lifecycleStateChange: 'CREATE' | 'DROP'): Facets {
  return toFacets({ lifecycleStateChange: { lifecycleStateChange } });
}

/** Catches a reply from some other server. Real receivers send nothing, a status name, or JSON. */
function checkIsReceiver(server: SinkServer, reply: Reply): void {
  if (STATUS_TEXT.test(reply.body.trim()) || parseJson(reply.body) !== undefined) return;

  throw server.unrecognised(reply, 'an OpenLineage receiver');
}

function serverOf(
  { url, token, timeoutMs, caCertificate }: Receiver,
  parts: SinkParts,
): SinkServer {
  return new SinkServer(
    {
      url,
      target: { name: new URL(url).origin, addressKey: 'url', caKey: 'ca_certificate_path' },
      headers: token === undefined ? {} : { authorization: `Bearer ${token}` },
      timeoutMs,
      tls: { caCertificate },
      retries: 2,
    },
    parts,
  );
}
