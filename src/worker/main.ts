import { workerData, type MessagePort } from 'node:worker_threads';
import type { TextCalls } from '../protocol/text';
import type { ThreadSetup } from '../protocol/thread';
import type { WorkspaceCalls } from '../protocol/workspace';
import { post, serve } from './serve';

/** Each job loads only its own code. The host's first calls wait in the port meanwhile. */
async function start(setup: ThreadSetup<MessagePort>): Promise<void> {
  switch (setup.job) {
    // On the extension host's main thread, VS Code's proxy layer replaces the HTTPS agent and drops the client certificate.
    case 'cluster':
      return (await import('./cluster')).serveCluster(setup.login);
    // A long relist in the cluster's thread would look like a stall.
    case 'probe':
      return (await import('./probe')).runProbe(setup.spec, setup.login);
    case 'agent':
      return (await import('./agent')).serveAgent(setup.login);
    // Text needs no cluster, and a long scan must not look like a stalled watch.
    case 'text':
      return serve<TextCalls>(new (await import('../app/text/service')).TextService(post));
    // One index serves every context, and reading thousands of files must hold up none.
    case 'workspace':
      return serve<WorkspaceCalls>(new (await import('../app/workspace/service')).WorkspaceService());
  }
}

// A failure is left unhandled, and so reaches the host as the thread's error.
void start(workerData as ThreadSetup<MessagePort>);
