// A thread of its own, so that a long relist in the cluster worker cannot look like a stall.
import { parentPort, workerData } from 'node:worker_threads';
import { probeForEditor } from '../app/probe/for-editor';
import type { ProbeSpec } from '../protocol/prober';

const cancelled = new AbortController();
parentPort?.once('message', () => cancelled.abort());
// A failure is left unhandled, and so reaches the host as the thread's error.
void probeForEditor(workerData as ProbeSpec, cancelled.signal, (event) => parentPort?.postMessage(event)).then(() =>
  parentPort?.unref(),
);
