import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { shuffle } from 'es-toolkit/array';
import { range } from 'es-toolkit/math';
import { LakemapError } from '../model/errors.js';

export const LOOPBACK = '127.0.0.1';

/**
 * A system that is asked for any free port gives one from here up. Temporal's server asks for five
 * as it starts, and dies if it is given the very one that it was told to listen on.
 */
export const FIRST_EPHEMERAL_PORT = 32_768;

const FIRST_OWN_PORT = 20_000;

/** The first of these ports that is free on loopback, or else one that the system gives to nobody unasked. */
export async function freePort(...preferred: (number | undefined)[]): Promise<number> {
  for (const port of [...preferred, ...shuffle(range(FIRST_OWN_PORT, FIRST_EPHEMERAL_PORT))]) {
    if (port !== undefined && (await isFree(port))) return port;
  }

  throw new LakemapError(
    'invalid',
    `No port on ${LOOPBACK} can be listened on. Allow that, or set TEMPORAL_ADDRESS.`,
  );
}

export async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, LOOPBACK);

  try {
    await once(socket, 'connect');

    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

async function isFree(port: number): Promise<boolean> {
  const server = createServer().listen(port, LOOPBACK);

  try {
    await once(server, 'listening');
    await once(server.close(), 'close');

    return true;
  } catch {
    return false;
  }
}
