import { beforeAll, onTestFinished } from 'vitest';

let fileCleanUps;

/** Runs `cleanUp` after the current test or, inside `forFile`, after the last test that shares it. */
export function onFinished(cleanUp) {
  if (fileCleanUps) fileCleanUps.unshift(cleanUp);
  else onTestFinished(cleanUp);
}

/**
 * Sets something up once, for all the tests of a file or of a `describe` that only read it. The
 * object is filled in with what `setUp` gives before they run.
 */
export function forFile(setUp) {
  const shared = {};

  beforeAll(async () => {
    const cleanUps = [];
    fileCleanUps = cleanUps;

    try {
      Object.assign(shared, await setUp());
    } finally {
      fileCleanUps = undefined;
    }

    return async () => {
      for (const cleanUp of cleanUps) await cleanUp();
    };
  });

  return shared;
}
