import type { MessagePort } from 'node:worker_threads';
import { Explorer } from '../app/explorer';
import { borrowLogins } from '../app/login/threads';
import type { LoginSetup } from '../protocol/login';
import type { WorkerCalls } from '../protocol/worker';
import { post, serve } from './serve';

export function serveCluster(login: LoginSetup<MessagePort>): void {
  const explorer = new Explorer(post, borrowLogins(login));
  const { pods } = explorer;
  serve<WorkerCalls>(explorer, pods, pods.terminals, pods.forwards, pods.traces, explorer.checks, explorer.liveObjects);
}
