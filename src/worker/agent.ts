import type { MessagePort } from 'node:worker_threads';
import { callTool } from '../app/agent/call';
import { borrowLogins } from '../app/login/threads';
import type { AgentCalls } from '../protocol/agent';
import type { LoginSetup } from '../protocol/login';
import { serve } from './serve';

/** The host cancels a call by ending the thread. */
export function serveAgent(login: LoginSetup<MessagePort>): void {
  const logins = borrowLogins(login);
  serve<AgentCalls>({ callTool: (call, reach) => callTool(call, reach, undefined, logins) });
}
