import { parentPort } from 'node:worker_threads';
import { lineageOf, namesIn } from './analyse.js';
import { type Analysis, type Question, SqlError } from './lineage.js';

function answer(question: Question): Analysis<unknown> {
  try {
    return { result: 'sql' in question ? lineageOf(question) : namesIn(question.expression) };
  } catch (error) {
    if (error instanceof SqlError)
      return { failure: { reason: error.reason, message: error.message } };

    const reason = error instanceof RangeError ? 'too_complex' : 'syntax';

    return { failure: { reason, message: `The parser gave up: ${String(error)}` } };
  }
}

// The parser is compiled on first use, which must not count against a statement's time.
lineageOf({ sql: 'SELECT a FROM t WHERE b = 1' });

parentPort?.on('message', (question: Question) => parentPort?.postMessage(answer(question)));
parentPort?.postMessage('ready');
