import { describe, expect, test } from 'vitest';
import { fixesFor } from '../../harness/rules/fixes';
import { container, killing } from '../../harness/rules/kills';
import * as k from '../../harness/rules/world';

const template = (container: object) => ({ template: { spec: { containers: [{ name: 'main', ...container }] } } });

test('a startup probe asks as the liveness probe does', () => {
  const httpGet = { port: 8080, path: '/up', httpHeaders: [{ name: 'Host', value: 'shop.example' }] };
  const container = { livenessProbe: { httpGet, timeoutSeconds: 5, periodSeconds: 5 } };
  const pod = k.pod('a', k.crashLooping(k.exited(137, { ran: 20 })), { container });
  const refused = 'Liveness probe failed: Get "http://10.1.0.9:8080/up": dial tcp: connect: connection refused';
  const [fix] = fixesFor(k.stalling('probe.liveness-kills'), [
    k.deployment({}, template(container)),
    k.replicaSet(2, 0),
    pod,
    k.event(pod, 'Killing', 'Container main failed liveness probe, will be restarted', { container: 'main' }),
    k.event(pod, 'Unhealthy', refused, { container: 'main' }),
  ]);
  const [{ startupProbe }] = JSON.parse(fix.command!.at(-1)!).spec.template.spec.containers;
  expect(startupProbe).toEqual({ httpGet, timeoutSeconds: 5, periodSeconds: 5, failureThreshold: 60 });
});

const killed = (lastState: object) => k.pod('a', k.crashLooping(lastState), { container });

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
