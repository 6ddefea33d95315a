import { serveWorkspace } from './https-server.js';
import { onFinished } from './lifetime.js';

export const RECEIVER_TOKEN = 'receiver-marker-5d1c';

/**
 * An OpenLineage receiver that keeps of each event what Marquez would. `intercept(event)` can answer
 * with a status, or hold the request up.
 */
export class FakeReceiver {
  /** Every event that it took, in order. */
  events = [];
  requests = 0;
  intercept = () => undefined;
  /** The body of its answer to an event that it takes. */
  reply = '';

  /** By "namespace/name", as `{description, fields, isDropped}`. */
  datasets = new Map();
  /** As "dataset.column>dataset.column". */
  mappings = new Set();
  /** Each job's latest SQL, by its name. */
  sql = new Map();

  static async start() {
    const receiver = new FakeReceiver();
    const server = await serveWorkspace((...exchange) => receiver.#handle(...exchange));
    const { workspace_url: url, ca_certificate_path } = server.keys;

    receiver.sink = {
      type: 'openlineage',
      config: { url, ca_certificate_path, token: RECEIVER_TOKEN },
    };
    onFinished(() => server.close());

    return receiver;
  }

  /** What each job last said, as its inputs, or DROP. */
  get jobs() {
    const said = ({ inputs, outputs: [output] }) =>
      isDrop(output) ? 'DROP' : inputs.map(({ name }) => name).join();

    return Object.fromEntries(
      this.events.map((event) => [event.job.name.replace('unity-catalog/', ''), said(event)]),
    );
  }

  async #handle(request, bytes, response) {
    this.requests += 1;

    if (request.url !== '/api/v1/lineage') return response.writeHead(404).end();
    if (request.headers.authorization !== `Bearer ${RECEIVER_TOKEN}`)
      return response.writeHead(401).end();
    if (request.method !== 'POST') return response.writeHead(405).end();

    const event = JSON.parse(bytes);
    const status = (await this.intercept(event)) ?? 201;
    if (status === 201) this.#take(event);

    return response
      .writeHead(status)
      .end(status === 201 ? this.reply : '{"message":"Not this one."}');
  }

  /** A mapping is kept only from a stored field of one of the event's inputs, to one in its output's schema. */
  #take(event) {
    const { job, inputs, outputs } = event;

    this.events.push(event);
    if (job.facets?.sql) this.sql.set(job.name, job.facets.sql.query);

    for (const input of inputs) this.#store(input, this.datasets.get(idOf(input))?.fields);

    for (const output of outputs) {
      const { fields } = this.#store(output);

      for (const { from, field, column, text } of mappingsIn(output)) {
        const isRead = inputs.some((input) => idOf(input) === from);

        if (isRead && this.datasets.get(from).fields.includes(field) && fields.includes(column))
          this.mappings.add(text);
      }
    }
  }

  /** Any mention of a dataset replaces its description. A read adds to its fields, and a write replaces them. */
  #store(dataset, earlierFields = []) {
    const { schema, documentation } = dataset.facets ?? {};
    const stored = {
      description: documentation?.description,
      fields: [...new Set([...earlierFields, ...(schema?.fields ?? []).map(({ name }) => name)])],
      isDropped: isDrop(dataset),
    };
    this.datasets.set(idOf(dataset), stored);

    return stored;
  }
}

const idOf = ({ namespace, name }) => `${namespace}/${name}`;
const isDrop = (dataset) => dataset?.facets?.lifecycleStateChange?.lifecycleStateChange === 'DROP';

/** The column mappings that an output claims. */
export function mappingsIn(output) {
  return Object.entries(output.facets?.columnLineage?.fields ?? {}).flatMap(
    ([column, { inputFields }]) =>
      inputFields.map(({ field, ...input }) => ({
        from: idOf(input),
        field,
        column,
        text: `${input.name}.${field}>${output.name}.${column}`,
      })),
  );
}
