import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { checkout } from './lab/system/paths';

/** Starts the built `watchglass mcp`, with the SDK's own client. */
export async function startMcp(args: string[] = [], cwd = checkout) {
  const client = new Client({ name: 'test', version: '1' });
  const env = process.env as Record<string, string>;
  const command = { command: process.execPath, args: [join(checkout, 'dist/cli.js'), 'mcp', ...args], env, cwd };
  await client.connect(new StdioClientTransport(command));
  return {
    client,
    close: () => client.close(),
    async call(name: string, input: Record<string, unknown> = {}) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      return { text: (content as any[]).map(({ text }) => text).join('\n'), isError: !!isError };
    },
  };
}
