import { expect, test } from 'vitest';
import { toFailure } from '../../activities/failures.js';
import { Secrets } from '../../src/credentials/secrets.js';
import { LakemapError } from '../../src/model/errors.js';

const secrets = new Secrets();
secrets.add('s3cret/+"');

const config = { secrets, retries: { attempts: 3, busyAttempts: 10 } };

test.each([
  ['denied', 1, undefined],
  ['invalid', 1, undefined],
  ['usage', 1, undefined],
  ['superseded', 1, undefined],
  ['transient', 1, 1000],
  ['transient', 2, 2000],
  ['transient', 3, undefined],
  ['busy', 9, 30_000],
  ['busy', 10, undefined],
])('%s, at failure %d in a row, waits %s ms', (kind, failures, nextRetryDelay) => {
  expect(toFailure(new LakemapError(kind, 'Fault.'), failures, config)).toMatchObject({
    type: kind,
    nonRetryable: nextRetryDelay === undefined,
    nextRetryDelay,
  });
});

test('Retry-After is honoured when it asks for longer', () => {
  expect(
    toFailure(new LakemapError('busy', 'Fault.', { retryAfterMs: 90_000 }), 1, config)
      .nextRetryDelay,
  ).toBe(90_000);
});

test('no spelling of a secret survives, and no cause', () => {
  const failure = toFailure(
    new Error('s3cret/+" s3cret%2F%2B%22 s3cret/+\\"', { cause: new Error('s3cret/+"') }),
    1,
    config,
  );

  expect(failure).toMatchObject({
    type: 'internal',
    message: '[redacted] [redacted] [redacted].',
    cause: undefined,
  });
  expect(failure.stack).not.toContain('s3cret');
});
