// Helm release `shop`, with Deployment `api`, for rules' tests.
import type { HelmRevision } from '../../../src/core/evidence/helm-revisions';
import * as k from './world';

type Row = [status: HelmRevision['status'], createdAgo: number, modifiedAgo?: number];

/** From revision `first` on. A superseded one is modified when the next is deployed. */
export function history(rows: Row[], { release = 'shop', first = 1 } = {}) {
  const revisions = rows.map(([status, created, modified], index) => ({
    release,
    number: first + index,
    status,
    createdAt: k.NOW - created * 1000,
    modifiedAt: k.NOW - (modified ?? (status === 'superseded' ? rows[index + 1][1] : created)) * 1000,
  }));
  return { type: 'helm-revisions', namespace: k.NS, revisions } as const;
}

export const withMeta = (object: any, meta: object) => ({ ...object, metadata: { ...object.metadata, ...meta } });
export const madeAgo = (object: any, seconds: number) => withMeta(object, { creationTimestamp: k.ago(seconds) });

export const INSTALLED = {
  annotations: { 'meta.helm.sh/release-name': 'shop', 'meta.helm.sh/release-namespace': k.NS },
};

export const upAndRunning = () =>
  k.settled().map((each, index) => madeAgo(withMeta(each, index ? {} : INSTALLED), 9000));

/** The first ReplicaSet serves, and the pod of the last crashes. Each was made that many seconds ago. */
export function brokenRollout(ages: number[], meta: object = INSTALLED, container: object = {}) {
  const last = ages.length;
  return [
    withMeta(k.deployment({ replicas: 2, readyReplicas: 1, observedGeneration: 2 }), {
      ...meta,
      generation: 2,
      creationTimestamp: k.ago(ages[0]),
    }),
    ...ages.map((age, index) => madeAgo(k.replicaSet(index + 1, index ? 0 : 1, { image: `corp/api:${index}` }), age)),
    madeAgo(k.pod('old', k.running(), { revision: 1, container }), ages[0]),
    madeAgo(k.pod('new', k.crashLooping(k.exited(1)), { revision: last, container }), ages[last - 1]),
  ];
}

export function hookJob(name: string, age: number, state: 'Failed' | 'Complete' | 'running', hook = 'pre-upgrade') {
  const conditions =
    state === 'running' ? [] : [{ type: state, status: 'True', reason: state, lastTransitionTime: k.ago(age - 5) }];
  const meta = { annotations: { 'helm.sh/hook': hook }, creationTimestamp: k.ago(age) };
  const run = state === 'running' ? k.running(age) : { restartCount: 0, state: k.exited(Number(state === 'Failed')) };
  const phase = { Failed: 'Failed', Complete: 'Succeeded', running: 'Running' }[state];
  const options = {
    meta: { ...k.ownedBy('Job', name), labels: {} },
    spec: { restartPolicy: 'Never' },
    status: { phase },
  };
  return [
    k.object('Job', name, {}, { conditions, active: Number(state === 'running') }, meta),
    k.pod(`${name}-x`, run, options),
  ];
}

export const API = { kind: 'Deployment', namespace: k.NS, name: 'api' };
