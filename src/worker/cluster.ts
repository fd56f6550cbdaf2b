// All cluster I/O runs here. On the extension host's main thread, VS Code's proxy layer replaces the HTTPS agent and
// drops the client certificate with it.
import { workerData, type MessagePort } from 'node:worker_threads';
import { Explorer } from '../app/explorer';
import { borrowLogins } from '../app/login/threads';
import type { LoginSetup } from '../protocol/login';
import type { WorkerCalls } from '../protocol/worker';
import { post, serve } from './serve';

const logins = borrowLogins((workerData as { login: LoginSetup<MessagePort> }).login);
serve<WorkerCalls>(new Explorer(post, logins));
