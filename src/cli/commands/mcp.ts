import { finished } from 'node:stream/promises';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { RunCache } from '../../cache/run-cache.js';
import { createMcpServer } from '../../mcp/mcp-server.js';
import { interruptibly } from '../interruption.js';
import type { Reading } from '../reading.js';

/** Serves until the client closes standard input. Each answer is from the last run at that time. */
export async function mcp({ cli, view, config }: Reading): Promise<void> {
  const cache = new RunCache(view.db);
  const server = serveStdio(() =>
    createMcpServer({ cache, options: config, secrets: cli.secrets }),
  );

  if (process.stdin.isTTY)
    cli.remark(
      'This speaks MCP on standard input and output, and is meant to be started by an assistant.',
    );

  try {
    await interruptibly((interrupted) => Promise.race([interrupted, finished(process.stdin)]));
  } finally {
    await server.close();
    cache.close();
  }
}
