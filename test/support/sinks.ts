import { AwkwardFront } from './awkward-front.js';
import { FakeGms } from './fake-gms.js';
import { FakeOpenMetadata } from './fake-openmetadata.js';
import { FakeReceiver } from './fake-receiver.js';

/**
 * Starts the fake of each kind of server. `tables()` gives the names of the live tables in `c.s`,
 * and `text()` all that it holds now, without its history.
 */
export const SERVERS = {
  async DataHub() {
    const fake = await FakeGms.start();
    const tables = () =>
      Object.entries(fake.state.aspects)
        .filter(([urn, { status }]) => urn.includes(':databricks,') && status?.removed === false)
        .map(([urn]) => urn);

    return described(fake, fake.sink(), 'server', tables, () => fake.state);
  },

  async OpenMetadata() {
    const fake = await FakeOpenMetadata.start();
    const state = () => [...fake.entities.values(), ...fake.edges.values()];

    return described(fake, fake.sink(), 'server', () => fake.fqnsOf('tables'), state);
  },

  async OpenLineage() {
    const fake = await FakeReceiver.start();
    const tables = () => [...fake.datasets].flatMap(([id, { isDropped }]) => (isDropped ? [] : id));

    return described(fake, fake.sink, 'url', tables, () => [...fake.sql, ...fake.datasets]);
  },
};

export const SERVER_KINDS = Object.keys(SERVERS);

/** The same, with a sink that leads through an awkward front. */
export async function behindFront(kind) {
  const server = await SERVERS[kind]();
  const { type, config } = server.sink;
  const front = await AwkwardFront.before(config[server.addressKey], config.ca_certificate_path);
  const route = { [server.addressKey]: front.url, ca_certificate_path: front.certificatePath };

  return { ...server, front, sink: { type, config: { ...config, ...route } } };
}

export async function ledgerOf(project) {
  const { db } = await project.store();

  return db.selectFrom('ledger').select('body').orderBy('slot').execute();
}

function described(fake, sink, addressKey, ids, state) {
  return {
    fake,
    sink,
    addressKey,
    tables: () =>
      ids()
        .flatMap((id) => /c\.s\.(\w+)/.exec(id)?.[1] ?? [])
        .sort(),
    text: () => JSON.stringify(state()),
  };
}
