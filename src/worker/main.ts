import { workerData, type MessagePort } from 'node:worker_threads';
import { Explorer } from '../app/explorer';
import { borrowLogins } from '../app/login/threads';
import { TextService } from '../app/text/service';
import { WorkspaceService } from '../app/workspace/service';
import type { TextCalls } from '../protocol/text';
import type { ThreadSetup } from '../protocol/thread';
import type { WorkerCalls } from '../protocol/worker';
import type { WorkspaceCalls } from '../protocol/workspace';
import { runProbe } from './probe';
import { post, serve } from './serve';

const setup = workerData as ThreadSetup<MessagePort>;
switch (setup.job) {
  // On the extension host's main thread, VS Code's proxy layer replaces the HTTPS agent and drops the client certificate.
  case 'cluster': {
    const explorer = new Explorer(post, borrowLogins(setup.login));
    const { pods } = explorer;
    serve<WorkerCalls>(
      explorer,
      pods,
      pods.terminals,
      pods.forwards,
      pods.traces,
      explorer.checks,
      explorer.liveObjects,
    );
    break;
  }
  // A long relist in the cluster's thread would look like a stall.
  case 'probe':
    runProbe(setup.spec, setup.login);
    break;
  // Text needs no cluster, and a long scan must not look like a stalled watch.
  case 'text':
    serve<TextCalls>(new TextService(post));
    break;
  // One index serves every context, and reading thousands of files must hold up none.
  case 'workspace':
    serve<WorkspaceCalls>(new WorkspaceService());
    break;
}
