import { describe, expect, test } from 'vitest';
import * as k from '../../harness/rules/world';

const container = {
  resources: { limits: { memory: '1Gi' } },
  livenessProbe: { tcpSocket: { port: 9090 }, periodSeconds: 5 },
};
const killed = (lastState: object) => k.pod('a', k.crashLooping(lastState), { container });
const killing = (pod: object, options = {}) =>
  k.event(pod, 'Killing', 'Container main failed liveness probe, will be restarted', { container: 'main', ...options });

describe('container.oom-killed', () => {
  test('gives the limit, even if a probe failed too', () => {
    const pod = killed(k.exited(137, { reason: 'OOMKilled', ran: 40 }));
    const { outline, first } = k.diagnose([...k.stuck(), pod, killing(pod)]);
    expect(outline).toEqual(k.stalling('container.oom-killed'));
    expect(first.brief).toBe('out of memory at 1Gi');
    expect(first.fixes[0].command?.at(-1)).toBe('--limits=memory=2Gi');
  });

  test('exit 137 alone is only a crash', () => {
    expect(k.diagnose([...k.stuck(), killed(k.exited(137, { ran: 40 }))]).outline).toEqual(
      k.stalling('container.crash'),
    );
  });

  test('a leak that kills it after each long run is a warning while it is up again', () => {
    const state = {
      ...k.running(60),
      restartCount: 130,
      lastState: k.exited(137, { reason: 'OOMKilled', at: 61, ran: 700 }),
    };
    expect(k.diagnose([...k.settled(), k.pod('a', state)]).outline).toEqual([
      'warning container.oom-killed Deployment/api',
    ]);
  });

  test('a mere restart is not rolled back', () => {
    const restarted: any = k.replicaSet(2, 0);
    restarted.spec.template.metadata = { annotations: { restartedAt: 'now' } };
    const { first } = k.diagnose([
      k.deployment(),
      k.replicaSet(1, 1),
      restarted,
      killed(k.exited(137, { reason: 'OOMKilled' })),
    ]);
    expect(first.fixes.map(({ title }) => title)).toEqual(['Raise the memory limit to 2Gi']);
  });

  test('a kill of last week is history', () => {
    const state = {
      ...k.running(600_000),
      restartCount: 1,
      lastState: k.exited(137, { reason: 'OOMKilled', at: 600_001 }),
    };
    expect(k.diagnose([...k.settled(), k.pod('a', state)]).outline).toEqual([]);
  });
});

describe('probe.liveness-kills', () => {
  const pod = killed(k.exited(137, { ran: 40 }));
  const certaintyOf = (objects: object[], options = {}) => {
    const { outline, first } = k.diagnose([...k.stuck(), ...objects], options);
    return [outline, first.certainty];
  };
  const found = k.stalling('probe.liveness-kills');

  test('is confirmed by the event of that run', () => {
    expect(certaintyOf([pod, killing(pod)])).toEqual([found, 'confirmed']);
  });

  test('is found when the program exits 0 on SIGTERM', () => {
    const polite = killed(k.exited(0, { ran: 15, reason: 'Completed' }));
    expect(certaintyOf([polite, killing(polite)])).toEqual([found, 'confirmed']);
  });

  test('is likely when the kubelet has held back newer events', () => {
    expect(certaintyOf([pod, killing(pod, { at: 400 })])).toEqual([found, 'likely']);
  });

  test('is only possible when events cannot be read', () => {
    expect(certaintyOf([pod], { denied: ['Event'] })).toEqual([found, 'possible']);
  });

  test('is not blamed for a run that ended before the probe could give up', () => {
    const quick = killed(k.exited(1, { ran: 1 }));
    expect(k.diagnose([...k.stuck(), quick, killing(quick, { at: 200 })]).outline).toEqual(
      k.stalling('container.crash'),
    );
  });

  test('is not blamed for a later run that exits with its own code', () => {
    const own = killed(k.exited(3, { ran: 12 }));
    expect(k.diagnose([...k.stuck(), own, killing(own, { at: 200 })]).outline).toEqual(k.stalling('container.crash'));
  });

  test('is possible for a clean exit right on the probe’s cue, when events cannot be read', () => {
    expect(certaintyOf([killed(k.exited(0, { ran: 15 }))], { denied: ['Event'] })).toEqual([found, 'possible']);
  });

  test('is not blamed on an event about an earlier pod of that name', () => {
    expect(k.diagnose([...k.stuck(), pod, killing(pod, { uid: 'other' })]).outline).toEqual(
      k.stalling('container.crash'),
    );
  });

  test('is silent on a kill that the container has outlived, and on one failed probe', () => {
    const well = k.pod(
      'a',
      { ...k.running(300), restartCount: 1, lastState: k.exited(137, { at: 301, ran: 20 }) },
      { container },
    );
    const failure = k.event(well, 'Unhealthy', 'Liveness probe failed: timeout', { container: 'main' });
    expect(k.diagnose([...k.settled(), well, killing(well, { at: 305 }), failure]).outline).toEqual([]);
  });
});
