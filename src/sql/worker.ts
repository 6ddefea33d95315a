import { lineageOf, namesIn } from './analyse.js';
import { type Analysis, type Question, SqlError } from './lineage.js';

/** Runs in the parser's thread. */
export function answer(question: Question): Analysis<unknown> {
  try {
    return { result: 'sql' in question ? lineageOf(question) : namesIn(question.expression) };
  } catch (error) {
    if (error instanceof SqlError)
      return { failure: { reason: error.reason, message: error.message } };

    const reason = error instanceof RangeError ? 'too_complex' : 'syntax';

    return { failure: { reason, message: `The parser gave up: ${String(error)}` } };
  }
}
