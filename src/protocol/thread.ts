import type { LoginSetup } from './login';
import type { ProbeSpec } from './prober';

/** The `workerData` of dist/worker.js: which job the thread has. */
export type ThreadSetup<Port> = (ClusterJob & { login: LoginSetup<Port> }) | { job: 'text' } | { job: 'workspace' };

/** One that logs in to a cluster. */
export type ClusterJob = { job: 'cluster' } | { job: 'probe'; spec: ProbeSpec } | { job: 'agent' };
