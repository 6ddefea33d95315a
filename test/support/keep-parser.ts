import { afterAll } from 'vitest';
import { analyser } from '../../src/sql/analyser.js';

// The parser's thread ends when it has been idle for a while, and takes a second to start again.
const timer = setInterval(() => analyser.names('1'), 3000);

afterAll(async () => {
  clearInterval(timer);
  await analyser.names('1');
});
