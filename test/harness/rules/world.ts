// Kubernetes objects as a server would return them, at a fixed time.
import { Diagnosis } from '../../../src/core/engine/diagnose';
import { KINDS } from '../../../src/core/kinds/index';
import { summarize } from '../../../src/core/kinds/summarize';
import { NOTHING_OBSERVED, type Observations } from '../../../src/core/model/observations';
import { World } from '../../../src/core/world/world';
import { outline } from '../cli';
import { expectNextSteps } from './next-steps';

export const NOW = Date.parse('2026-03-01T12:00:00Z');
export const ago = (seconds: number) => new Date(NOW - seconds * 1000).toISOString();
export const NS = 'prod';

const metadata = (name: string, more: object = {}) => ({
  name,
  namespace: NS,
  uid: `uid-${name}`,
  creationTimestamp: ago(120),
  ...more,
});
export const ownedBy = (kind: string, name: string) => ({ ownerReferences: [{ kind, name, controller: true }] });

export const running = (since = 100) => ({
  ready: true,
  restartCount: 0,
  state: { running: { startedAt: ago(since) } },
});
export const waiting = (reason: string, message?: string) => ({
  restartCount: 0,
  state: { waiting: { reason, message } },
});
export const exited = (exitCode: number, { reason = 'Error', ran = 2, at = 5, message = '' } = {}) => ({
  terminated: { exitCode, reason, message, startedAt: ago(at + ran), finishedAt: ago(at) },
});
export const crashLooping = (lastState: object) => ({
  ...waiting('CrashLoopBackOff', 'back-off 20s'),
  restartCount: 3,
  lastState,
});

/** A pod of revision 2 of Deployment `api`, unless told. */
export function pod(
  name: string,
  state: any,
  { container = {}, meta = {}, spec = {}, status = {}, revision = 2, ip = '10.1.0.9' }: any = {},
) {
  return {
    kind: 'Pod',
    metadata: metadata(name, {
      ...ownedBy('ReplicaSet', `api-r${revision}`),
      labels: { 'pod-template-hash': `r${revision}` },
      ...meta,
    }),
    spec: {
      nodeName: 'n1',
      restartPolicy: 'Always',
      containers: [{ name: 'main', image: 'corp/api:7', ...container }],
      ...spec,
    },
    status: {
      phase: state?.state.waiting && !state.lastState ? 'Pending' : 'Running',
      podIP: ip || undefined,
      hostIP: '192.0.2.1',
      conditions: [{ type: 'Ready', status: state?.ready ? 'True' : 'False', lastTransitionTime: ago(100) }],
      containerStatuses: state ? [{ name: 'main', ...state }] : [],
      ...status,
    },
  };
}

export function unscheduled(name: string, message: string, options: any = {}) {
  const conditions = [{ type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message }];
  return pod(name, undefined, {
    ...options,
    ip: '',
    spec: { nodeName: undefined },
    status: { phase: 'Pending', conditions, ...options.status },
  });
}

export function object(kind: string, name: string, spec: object, status: object, meta: object = {}) {
  return {
    kind,
    metadata: metadata(name, { generation: 1, ...meta }),
    spec,
    status: { observedGeneration: 1, ...status },
  };
}

export function replicaSet(revision: number, ready: number, container: object = {}, status: object = {}) {
  const template = { spec: { containers: [{ name: 'main', image: 'corp/api:7', ...container }] } };
  const meta = { ...ownedBy('Deployment', 'api'), annotations: { 'deployment.kubernetes.io/revision': `${revision}` } };
  return object(
    'ReplicaSet',
    `api-r${revision}`,
    { replicas: 1, template },
    { replicas: 1, readyReplicas: ready, ...status },
    meta,
  );
}

export const deployment = (status: object = {}, spec: object = {}) =>
  object('Deployment', 'api', { replicas: 1, ...spec }, { replicas: 1, updatedReplicas: 1, ...status });

/** Deployment `api`, with its one pod not yet available. */
export const stuck = () => [deployment(), replicaSet(2, 0)];
export const settled = () => [deployment({ readyReplicas: 1, availableReplicas: 1 }), replicaSet(2, 1)];

export function node(name: string, spec: object = {}, allocatable: object = {}) {
  return { kind: 'Node', metadata: { name }, spec, status: { allocatable } };
}

// Files share this count. From here on names keep one length, and so their order.
let events = 1_000_000;
export function event(
  about: any,
  reason: string,
  message: string,
  { at = 6, container = '', uid = about.metadata.uid } = {},
) {
  const fieldPath = container && `spec.containers{${container}}`;
  return {
    kind: 'Event',
    metadata: metadata(`event-${events++}`),
    involvedObject: { kind: about.kind, name: about.metadata.name, namespace: NS, uid, fieldPath },
    type: ['Killing', 'TriggeredScaleUp'].includes(reason) ? 'Normal' : 'Warning',
    reason,
    message,
    lastTimestamp: ago(at),
  };
}

export const logOf = (name: string, ...lines: string[]) =>
  ({ type: 'log', pod: { kind: 'Pod', namespace: NS, name }, container: 'main', lines }) as const;

export function observe(
  objects: any[],
  { denied = [], ...more }: Partial<Observations> & { denied?: string[] } = {},
): Observations {
  return {
    ...NOTHING_OBSERVED,
    now: NOW,
    context: 'ctx',
    facts: objects.flatMap((each) => summarize(each) ?? []),
    coverage: KINDS.map(({ kind }) => ({ kind, state: denied.includes(kind) ? 'denied' : 'complete' })),
    ...more,
  };
}

export function diagnose(...args: Parameters<typeof observe>) {
  const diagnosis = new Diagnosis(new World(observe(...args)));
  const { findings, gaps } = diagnosis.report({});
  expectNextSteps(findings);
  const [first] = findings;
  return {
    diagnosis,
    findings,
    gaps,
    first,
    outline: outline(findings),
    evidence: first?.evidence.map(({ text }) => text),
  };
}

/** A line of a paste: no objects, no clock, and nothing known to be complete. */
export const diagnoseLine = (text: string) =>
  diagnose([], {
    now: undefined,
    coverage: [],
    messages: [{ source: 'text', text, origin: { type: 'text', line: 12, column: 1, endLine: 12, endColumn: 9 } }],
  });

export const stalling = (cause: string) => [`error ${cause} Deployment/api`, '→ error rollout.stalled Deployment/api'];

/** What is found when the pod of Deployment `api` crashes with this log. */
export const dyingWith = (log: string, options: object = {}, others: object[] = []) =>
  diagnose([...stuck(), pod('a', crashLooping(exited(1)), options), ...others], {
    answers: [logOf('a', ...log.split('\n'))],
  });

/** A cause of that crash, with its effects. */
export const crashing = (cause: string) => [
  `error ${cause} Deployment/api`,
  '→ error container.crash Deployment/api',
  '→ → error rollout.stalled Deployment/api',
];
