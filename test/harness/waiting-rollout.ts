import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { startDroppingRoute, startHaproxy, startLifetimeRelay, startNginx } from './lab/routes';
import type { Lab } from './lab/lab';
import { send } from './lab/requests';
import { deployment } from './manifests';
import { soundNginx, stallingNginx } from './routes';

/** Routes that break watches, and still answer requests. */
export const FAULTY_ROUTES = {
  'nginx, buffering': (lab: Lab) => startNginx(lab, { http2: true }),
  'nginx, HTTP/2 stall': (lab: Lab) => stallingNginx(lab),
  'nginx, 2 s idle timeout': (lab: Lab) => soundNginx(lab, { location: 'proxy_read_timeout 2s;' }),
  'HAProxy, 2 s idle timeout': (lab: Lab) => startHaproxy(lab, { mode: 'tcp', settings: 'timeout client 2s' }),
  '2 s lifetime': (lab: Lab) => startLifetimeRelay(lab, 2),
  'silent drop after 2 s': (lab: Lab) => startDroppingRoute(lab, { idleSeconds: 2 }),
};

/** A Deployment whose status is ours to set, so the lab must have no controllers. */
export async function waitingRollout(lab: Lab, namespace: string, name: string) {
  const annotations = { 'deployment.kubernetes.io/revision': '3' };
  await lab.apply({ ...deployment(name), metadata: { name, namespace, annotations } });
  const setStatus = (status: object) =>
    send(lab, 'PATCH', `/apis/apps/v1/namespaces/${namespace}/deployments/${name}/status`, { status });
  await setStatus({ observedGeneration: 1, replicas: 1, updatedReplicas: 1 });
  return { setStatus, finish: () => setStatus({ readyReplicas: 1, availableReplicas: 1 }) };
}

/** Starts a program that waits for a rollout, and runs `then` some time after its first line. */
export async function whileWaiting(
  [program, ...args]: string[],
  afterMs: number,
  then: () => Promise<unknown>,
  limitMs = 45_000,
) {
  const child = spawn(program, args, { timeout: limitMs });
  const output = { stdout: '', stderr: '' };
  child.stdout.on('data', (data) => (output.stdout += data));
  child.stderr.on('data', (data) => (output.stderr += data));
  const ended = once(child, 'close').then(([code]) => ({ code, at: performance.now() }));
  await Promise.race([once(child.stdout, 'data'), ended]);
  await sleep(afterMs);
  await then();
  const truthAt = performance.now();
  const { code, at } = await ended;
  return { code, ...output, lateSeconds: Math.max(0, at - truthAt) / 1000 };
}
