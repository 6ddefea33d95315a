import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onFinished } from './lifetime.js';
import { LAKEMAP } from './processes.js';

/** The SDK's own client. It checks each answer against its tool's schema. */
async function connect(transport, options) {
  const client = new Client({ name: 'test', version: '1' }, options);

  await client.connect(transport);
  onFinished(() => client.close());

  const { tools } = await client.listTools();

  async function call(name, args = {}) {
    const { isError, content, structuredContent } = await client.callTool({
      name,
      arguments: args,
    });
    if (isError) throw new Error(content[0].text);

    return structuredContent;
  }

  return { client, tools, call };
}

export function overStdio(args, { env, cwd }, options = {}) {
  const command = { command: process.execPath, args: [LAKEMAP, ...args], env, cwd };

  return connect(new StdioClientTransport(command), options);
}

export function overHttp({ url }, headers = {}, options = {}) {
  const address = new URL('/mcp', url);

  return connect(new StreamableHTTPClientTransport(address, { requestInit: { headers } }), options);
}
