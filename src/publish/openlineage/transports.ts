import pMap from 'p-map';
import { LakemapError } from '../../model/errors.js';
import type { Reply } from '../../network/send-request.js';
import { parseJson } from '../../text/json.js';
import type { FileOutput } from '../file-output.js';
import { BatchRefused, type Sink } from '../sink.js';
import { isSuccess, type SinkServer } from '../sink-server.js';

/** The part of the sink that depends on where the events go. */
export interface Transport
  extends Pick<Sink, 'holdsEverything' | 'batchSize' | 'concurrency' | 'check' | 'open' | 'close'> {
  /** Returns the receiver's reply to each event, if there is a receiver. */
  emit(events: object[]): Promise<unknown[]>;
}

const STATUS_TEXT = /^(ok|created|accepted)?$/i;

/** Writes each event as a line. */
export function fileTransport(file: FileOutput): Transport {
  return {
    holdsEverything: true,
    batchSize: 200,
    concurrency: 1,
    check: () => file.check(),
    open: () => file.open(),
    close: (isWhole) => file.close(isWhole),

    async emit(events) {
      await file.write(events.map((event) => `${JSON.stringify(event)}\n`).join(''));

      return [];
    },
  };
}

/** Sends each event in its own request, because receivers do not agree on a batch format. */
export function httpTransport(server: SinkServer): Transport {
  return {
    holdsEverything: false,
    batchSize: 1,
    concurrency: 8,
    emit: (events) => pMap(events, (event) => post(server, event), { concurrency: 1 }),

    // The spec has no endpoint to read, but any reply shows that the address and the token work.
    async check() {
      const reply = await server.request({ method: 'GET', path: '' });
      if (isSuccess(reply)) readReply(server, reply);

      return 'The receiver answers. No event was sent.';
    },
  };
}

async function post(server: SinkServer, event: object): Promise<unknown> {
  const reply = await server.request({ method: 'POST', path: '', body: JSON.stringify(event) });
  if (isSuccess(reply)) return readReply(server, reply);
  if (![403, 404, 405].includes(reply.status)) throw new BatchRefused(server.reasonOf(reply));

  throw new LakemapError(
    'invalid',
    `The receiver takes no events there (${server.reasonOf(reply)}). Check the sink's url, endpoint and token.`,
  );
}

/** Throws for a reply from some other server. Real receivers send nothing, a status name, or JSON. */
function readReply(server: SinkServer, reply: Reply): unknown {
  const json = parseJson(reply.body);
  if (json !== undefined || STATUS_TEXT.test(reply.body.trim())) return json;

  throw server.unrecognised(reply, 'an OpenLineage receiver');
}
