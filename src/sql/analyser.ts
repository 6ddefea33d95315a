import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { once } from 'es-toolkit/function';
import pLimit from 'p-limit';
import type { Piscina } from 'piscina';
import type {
  Analysis,
  ExpressionNames,
  Question,
  SqlRequest,
  StatementLineage,
} from './lineage.js';

const MAX_KILOBYTES = 256;
const TIME_LIMIT_MS = 2000;
const WARM_UP: Question = { sql: 'SELECT a FROM t WHERE b = 1' };

/** Given with each task, so that a failure to load it rejects the task and not the whole pool. */
const HANDLER = {
  filename: createRequire(import.meta.url).resolve('#sql-worker'),
  name: 'answer',
};

/** Statements wait here and not in the pool, where the wait would count against their time limit. */
const whenThreadIsFree = pLimit(1);

/** One pool serves the whole process, since a thread takes over half a second to start. */
const sharedPool = once(async (): Promise<Piscina> => {
  const { Piscina } = await import('piscina');

  // Optimising the parser's WebAssembly costs seconds and 170 MB, and makes it barely faster.
  setFlagsFromString('--no-wasm-dynamic-tiering');
  setFlagsFromString('--no-wasm-tier-up');

  const pool = new Piscina({
    minThreads: 0,
    maxThreads: 1,
    // An idle thread holds some 150 MB, which the steps that follow can use.
    idleTimeout: 10_000,
    resourceLimits: { maxOldGenerationSizeMb: 384 },
    execArgv: [],
  });

  // A thread that was given up on can still fail on its way out.
  return pool.on('error', () => {});
});

/** Parses in a thread, which is replaced when a statement defeats it. It keeps no process alive. */
export const analyser = {
  lineage(request: SqlRequest, timeLimitMs = TIME_LIMIT_MS): Promise<Analysis<StatementLineage[]>> {
    return analyse(request, timeLimitMs);
  },

  names(expression: string): Promise<Analysis<ExpressionNames>> {
    return analyse({ expression }, TIME_LIMIT_MS);
  },
};

async function analyse<Result>(question: Question, timeLimitMs: number): Promise<Analysis<Result>> {
  const text = 'sql' in question ? question.sql : question.expression;

  if (Buffer.byteLength(text) > MAX_KILOBYTES * 1024) {
    return { failure: { reason: 'too_large', message: `It is over ${MAX_KILOBYTES} KB.` } };
  }

  return whenThreadIsFree(async () => runInThread(await sharedPool(), question, timeLimitMs));
}

async function runInThread<Result>(
  pool: Piscina,
  question: Question,
  timeLimitMs: number,
): Promise<Analysis<Result>> {
  // A new thread compiles the parser on first use, which must not count against a statement's time.
  if (pool.threads.length === 0) await pool.run(WARM_UP, HANDLER);

  // If it was the main thread that was busy, the answer is read before the immediate runs.
  const overdue = new AbortController();
  const timer = setTimeout(() => setImmediate(() => overdue.abort()), timeLimitMs);

  try {
    const analysis = await pool.run(question, { ...HANDLER, signal: overdue.signal });

    // The parser's memory never shrinks, and an overflow leaves it unfit for use.
    if (analysis.failure?.reason === 'too_complex') await pool.destroy();

    return analysis;
  } catch {
    return overdue.signal.aborted
      ? { failure: { reason: 'timeout', message: `It took over ${timeLimitMs / 1000} s.` } }
      : { failure: { reason: 'too_complex', message: 'The parser ran out of memory.' } };
  } finally {
    clearTimeout(timer);
  }
}
