import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

/** The first of these ports that is free on loopback, or else any free port. */
export async function freePort(...preferred: (number | undefined)[]): Promise<number> {
  for (const port of preferred) {
    if (port !== undefined && (await probe(port).catch(() => undefined))) return port;
  }

  return probe(0);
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

async function probe(wanted: number): Promise<number> {
  const server = createServer().listen(wanted, LOOPBACK);
  await once(server, 'listening');

  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');

  return port;
}
