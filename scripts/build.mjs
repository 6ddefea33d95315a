// Compiles the source and the web app into dist/, and bundles the workflows so that no worker has
// to at start-up.
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { build } from 'vite';
import { speedUpSpreads } from './speed-up-spreads.mjs';

rmSync('dist', { recursive: true, force: true });

try {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
} catch {
  process.exit(1);
}

for (const file of readdirSync('dist/src', { recursive: true, encoding: 'utf8' }))
  if (file.endsWith('.js')) speedUpSpreads(join('dist/src', file));

chmodSync('dist/src/cli/main.js', 0o755);

const { code } = await bundleWorkflowCode({
  workflowsPath: resolve('dist/workflows/index.js'),
  logger: new DefaultLogger('WARN'),
});

writeFileSync('dist/workflow-bundle.js', code);

await build({ configFile: 'vite.config.ts', logLevel: 'warn' });
