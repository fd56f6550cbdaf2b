import type { LoginSetup } from './login';
import type { ProbeSpec } from './prober';

/** The `workerData` of dist/worker.js: which job the thread has. */
export type ThreadSetup<Port> =
  | { job: 'cluster'; login: LoginSetup<Port> }
  | { job: 'probe'; login: LoginSetup<Port>; spec: ProbeSpec }
  | { job: 'text' }
  | { job: 'workspace' };
