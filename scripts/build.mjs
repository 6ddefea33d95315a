// Compiles the source into dist/, and bundles the workflows so that no worker has to at start-up.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';

rmSync('dist', { recursive: true, force: true });

try {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
} catch {
  process.exit(1);
}

chmodSync('dist/src/cli/main.js', 0o755);

const { code } = await bundleWorkflowCode({
  workflowsPath: resolve('dist/workflows/index.js'),
  logger: new DefaultLogger('WARN'),
});

writeFileSync('dist/workflow-bundle.js', code);
