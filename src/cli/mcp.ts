import { fromJsonSchema, McpServer, type JsonSchemaType } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { callTool, type Reach } from '../app/agent/call';
import { TOOLS } from '../app/agent/tools';
import { InputError } from '../core/model/input-error';
import { oneLine } from '../core/util/format';
import type { Connection } from './connection';
import { EXIT } from './exit';

const INSTRUCTIONS =
  'Watchglass says why something in Kubernetes fails. Call diagnose first: one call replaces kubectl get, describe, events and logs. No tool changes anything. A fix is a command for a person to approve.';
const ANNOTATIONS = { readOnlyHint: true, destructiveHint: false, idempotentHint: true };

export type McpRequest = Connection & { namespace?: string };

/** Serves the tools until the client closes stdin. */
export async function runMcp(request: McpRequest, version: string): Promise<number> {
  if (process.stdin.isTTY) throw new InputError('mcp is for a coding agent to start: give it this command');
  const reach = reachOf(request);
  serveStdio(() => serverFor(reach, version), {
    onerror: ({ message }) => console.error(`watchglass: ${oneLine(message)}`),
  });
  await new Promise((resolve) => process.stdin.once('end', resolve).once('close', resolve));
  return EXIT.clear;
}

function reachOf({ context, ...request }: McpRequest): Reach {
  const { overrides } = request;
  // A token that was given for one server must not go to another.
  const given = Object.values({ context, ...overrides?.context, ...overrides?.cluster, ...overrides?.user });
  const contexts = given.some((value) => value !== undefined) ? [{ name: context }] : undefined;
  return { ...request, contexts, folders: [process.cwd()], isTrusted: true };
}

function serverFor(reach: Reach, version: string): McpServer {
  const server = new McpServer({ name: 'watchglass', version }, { instructions: INSTRUCTIONS });
  for (const { name, title, description, inputSchema } of TOOLS) {
    const annotations = { ...ANNOTATIONS, openWorldHint: name !== 'explain' };
    const config = { title, description, annotations, inputSchema: fromJsonSchema(inputSchema as JsonSchemaType) };
    server.registerTool(name, config, async (input, { mcpReq }) => {
      const { text, isError } = await callTool({ tool: name, input }, reach, mcpReq.signal);
      return { content: [{ type: 'text', text }], isError };
    });
  }
  return server;
}
