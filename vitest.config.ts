import { existsSync, statfsSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { NO_AWS } from './test/support/no-aws.js';

const slow = { testTimeout: 300_000, hookTimeout: 900_000 };

/** Waiting for the disk to flush a thousand new stores takes a minute, so they go in memory if it has room. */
function folderInMemory(): Record<string, string> {
  const { bavail = 0, bsize = 0 } = existsSync('/dev/shm') ? statfsSync('/dev/shm') : {};

  return bavail * bsize > 2 ** 30 ? { LAKEMAP_TEST_PROJECTS: '/dev/shm' } : {};
}

const quick = {
  // A worker loads the source, DuckDB and the SQL parser once for all of its files.
  isolate: false,
  setupFiles: 'test/support/keep-parser.ts',
  env: folderInMemory(),
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

export default defineConfig({
  test: {
    globalSetup: 'test/support/global-setup.ts',
    env: {
      AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
      ...NO_AWS,
      DATABRICKS_TELEMETRY_DISABLED: '1',
      TEMPORAL_VERSION_CHECK_DISABLED: '1',
    },
    maxWorkers: 2,
    restoreMocks: true,
    unstubEnvs: true,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/{engines,faults,sources}/**'],
          ...quick,
        },
      },
      {
        extends: true,
        test: { name: 'sources', include: ['test/sources/**/*.test.ts'], ...quick },
      },
      { extends: true, test: { name: 'faults', include: ['test/faults/*.test.ts'], ...slow } },
      { extends: true, test: { name: 'engines', include: ['test/engines/*.test.ts'], ...slow } },
      { extends: true, test: { name: 'record', include: ['test/upgrades/record.ts'], ...slow } },
    ],
  },
});
