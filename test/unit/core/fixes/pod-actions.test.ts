import { expect, test } from 'vitest';
import { debugListenerOf, secondsUntilKilled } from '../../../../src/core/analysis/debug-ports';
import { cutFault } from '../../../../src/core/analysis/streams/session-faults';
import { ephemeralContainer, sleepingCopy } from '../../../../src/core/fixes/debug-pods';
import { actionProgress, fixFor } from '../../../../src/core/fixes/own-actions';
import { summarize } from '../../../../src/core/kinds/summarize';
import { World } from '../../../../src/core/world/world';
import * as k from '../../../harness/rules/world';

const containerOf = (container: object) => (summarize(k.pod('a', k.running(), { container })) as any).containers[0];
const API = { kind: 'Deployment', namespace: k.NS, name: 'api' };

test.for<[object, string | undefined]>([
  [{ command: ['node', '--inspect', 'a.js'] }, 'node 9229'],
  [{ env: [{ name: 'NODE_OPTIONS', value: '--inspect=0.0.0.0:9300' }] }, 'node 9300'],
  [{ args: ['-m', 'debugpy', '--listen', '0.0.0.0:5679', 'app.py'] }, 'python 5679'],
  [{ command: ['/dlv', 'exec', '--headless', '--listen=:40000', '/app'] }, 'go 40000'],
  [{ args: ['-agentlib:jdwp=transport=dt_socket,server=y,address=*:8000,suspend=n'] }, 'java 8000'],
  [{ ports: [{ containerPort: 5005 }] }, 'java 5005'],
  [{ ports: [{ name: 'http', containerPort: 5678 }] }, undefined],
  [{ command: ['scan', '--inspect-all', '--listen', ':8080'] }, undefined],
])('the debug port of %j is %s', ([container, expected]) => {
  const found = debugListenerOf(containerOf(container));
  expect(found && `${found.runtime} ${found.port}`).toBe(expected);
});

test('a paused process is killed by a liveness probe that it must answer itself', () => {
  const probes = [{ httpGet: { port: 80 } }, { tcpSocket: { port: 80 } }, undefined];
  expect(probes.map((livenessProbe) => secondsUntilKilled(containerOf({ livenessProbe })))).toEqual([
    21,
    undefined,
    undefined,
  ]);
});

test.for<[object, string]>([
  [{ quietMs: 9000, longestQuietMs: 2000 }, 'stream.idle-timeout'],
  [{ quietMs: 9000, longestQuietMs: 20_000 }, 'stream.cut'],
  [{ quietMs: 40, longestQuietMs: 30 }, 'stream.cut'],
  [{ quietMs: 70_000, isSilent: true }, 'stream.silent-drop'],
])('a shell that is cut with %j is %s', ([cut, cause]) => {
  expect(cutFault({ ageMs: 90_000, ...cut } as any, undefined).cause).toBe(cause);
});

test('the copy for an init container has only those before it, and takes no name, port or priority', () => {
  const spec = {
    initContainers: [
      { name: 'first', startupProbe: {} },
      { name: 'migrate', args: ['up'], ports: [{ hostPort: 80 }] },
      { name: 'last' },
    ],
    hostname: 'db-0',
    subdomain: 'db',
    priorityClassName: 'high',
    volumes: [{ persistentVolumeClaim: { claimName: 'data' } }],
  };
  const copy = JSON.parse(
    JSON.stringify(sleepingCopy(k.pod('a', undefined, { spec }), { name: 'b', container: 'migrate' })),
  );
  expect(copy.spec).toEqual({
    initContainers: [{ name: 'first' }],
    containers: [{ name: 'migrate', command: ['sleep', '7200'] }],
    volumes: spec.volumes,
    nodeName: 'n1',
    affinity: {},
    restartPolicy: 'Never',
    activeDeadlineSeconds: 7800,
    terminationGracePeriodSeconds: 1,
  });
});

test('a debug container is never privileged, and has a user where the pod must not be root', () => {
  const pod = k.pod('a', k.running(), {
    container: { securityContext: { privileged: true } },
    spec: { securityContext: { runAsNonRoot: true } },
  });
  const { securityContext } = ephemeralContainer(pod, { name: 'b', container: 'main', image: 'c', seconds: 9 });
  expect(securityContext).toEqual({ runAsUser: 65_532 });
});

test('Scale names an autoscaler, and takes neither a fraction nor a Job', () => {
  const scaler = k.object(
    'HorizontalPodAutoscaler',
    'auto',
    { scaleTargetRef: { kind: 'Deployment', name: 'api' } },
    {},
  );
  const world = new World(k.observe([...k.settled(), scaler]));
  expect(fixFor(world, { type: 'scale', target: API, replicas: 3 }).detail).toContain('HorizontalPodAutoscaler auto');
  expect(() => fixFor(world, { type: 'scale', target: API, replicas: 1.5 })).toThrow('whole number');
  expect(() => fixFor(world, { type: 'scale', target: { ...API, kind: 'Job' }, replicas: 1 })).toThrow(
    'not for Job prod/api',
  );
});

test('a restart has failed only once a new pod does', () => {
  const objects = [...k.stuck(), k.pod('a', k.crashLooping(k.exited(1)))];
  const [world, { findings }] = [new World(k.observe(objects)), k.diagnose(objects)];
  const stateWith = (...old: string[]) =>
    actionProgress(world, findings, { subject: API, generation: 0, podUids: new Set(old), findingIds: new Set() })
      .state;
  expect([stateWith('uid-a'), stateWith('uid-z')]).toEqual(['applied', 'failed']);
});
