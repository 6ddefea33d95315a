import { setImmediate } from 'node:timers/promises';

let lastTurn: Promise<void> = Promise.resolve();

/**
 * Waits for a turn of the event loop that no other caller has. SQLite never frees the loop, so long
 * work calls this between its pieces. However much of it there is, a health check waits for few.
 */
export function takeTurn(): Promise<void> {
  lastTurn = lastTurn.then(() => setImmediate());

  return lastTurn;
}
