import * as k from './world';

export const http = (port: number | string, path = '/') => ({ httpGet: { port, path } });

/** A container that has failed its readiness probe since it started. `before` is that of the last good revision. */
export function unready(
  seconds: number,
  said: string,
  container: object,
  { log = [], before, lostAt = seconds }: any = {},
) {
  const conditions = [{ type: 'Ready', status: 'False', lastTransitionTime: k.ago(lostAt) }];
  const pod = k.pod('a', { ...k.running(seconds), ready: false }, { container, status: { conditions } });
  const event = k.event(pod, 'Unhealthy', `Readiness probe failed: ${said}`, { container: 'main', at: 1 });
  const revisions = [k.replicaSet(2, 0, container), ...(before ? [k.replicaSet(1, 1, before)] : [])];
  return k.diagnose([k.deployment(), ...revisions, pod, { ...event, firstTimestamp: k.ago(lostAt) }], {
    answers: [k.logOf('a', ...log)],
  });
}

export function killed(said: string, container: object) {
  const pod = k.pod('a', k.crashLooping(k.exited(137, { ran: 30 })), { container });
  const events = [
    k.event(pod, 'Unhealthy', `Liveness probe failed: ${said}`, { container: 'main' }),
    k.event(pod, 'Killing', 'Container main failed liveness probe, will be restarted', { container: 'main' }),
  ];
  return k.diagnose([...k.stuck(), pod, ...events]);
}
