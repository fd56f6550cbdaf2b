// Fixes that no lab scenario offers. The workloads are real; what a node would report of their pods is written here.
import { describe, test } from 'vitest';
import { ALL_KINDS } from '../../src/core/kinds/index';
import { refusedCommands } from '../harness/dry-run';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { deployment, statefulSet } from '../harness/manifests';
import { diagnose } from '../harness/rules/world';
import { claim, mounting } from '../harness/scenarios/support/volumes';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();

interface Case {
  objects: object[];
  fix: RegExp;
  /** Changes the copies that the rules get, pod by pod. */
  report(pod: any, index: number, all: any[]): unknown;
  pods?: number;
  isNodeLost?: boolean;
  log?: string;
}

const unschedulable = (reason: string) => (pod: any) => {
  const message = `0/1 nodes are available: ${reason}.`;
  pod.status.conditions = [{ type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message }];
};

function placed(pod: any, container: object, ready = false) {
  pod.spec.nodeName = 'n1';
  const conditions = [{ type: 'Ready', status: ready ? 'True' : 'False' }];
  pod.status = { phase: 'Running', conditions, containerStatuses: [{ name: 'app', ready, ...container }] };
}
const serving = (pod: any) => placed(pod, { state: { running: {} } }, true);
const crashing = (pod: any) =>
  placed(pod, {
    restartCount: 5,
    state: { waiting: { reason: 'CrashLoopBackOff' } },
    lastState: { terminated: { exitCode: 1, reason: 'Error' } },
  });
const terminating = (finalizers?: string[]) => (pod: any) => {
  serving(pod);
  Object.assign(pod.metadata, { deletionTimestamp: pod.metadata.creationTimestamp, finalizers });
};
const heldBack = (pod: any, _: number, all: any[]) => {
  serving(pod);
  const counts = { replicas: 1, readyReplicas: 1, availableReplicas: 1, updatedReplicas: 0, observedGeneration: 1 };
  all.find(({ kind }) => kind === 'StatefulSet').status = { ...counts, currentRevision: 'a', updateRevision: 'b' };
};

const required = (terms: object) => ({ requiredDuringSchedulingIgnoredDuringExecution: terms });
const near = (app: string) => [{ topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app } } }];
const onGpus = { nodeSelectorTerms: [{ matchExpressions: [{ key: 'gpu', operator: 'In', values: ['yes'] }] }] };
const service = { apiVersion: 'v1', kind: 'Service', metadata: { name: 'orders' }, spec: { ports: [{ port: 80 }] } };

const cases: Record<string, Case> = {
  'node-affinity': {
    objects: [deployment('web', { pod: { affinity: { nodeAffinity: required(onGpus) } } })],
    report: unschedulable("1 node(s) didn't match Pod's node affinity/selector"),
    fix: /^Drop the required node affinity/,
  },
  'pod-affinity': {
    objects: [deployment('web', { pod: { affinity: { podAffinity: required(near('cache')) } } })],
    report: unschedulable("1 node(s) didn't match pod affinity rules"),
    fix: /^Drop the required pod affinity/,
  },
  'too-many-replicas': {
    objects: [deployment('web', { replicas: 2, pod: { affinity: { podAntiAffinity: required(near('web')) } } })],
    pods: 2,
    report: (pod, index) => (index ? serving : unschedulable("1 node(s) didn't match pod anti-affinity rules"))(pod),
    fix: /^Scale to the 1 replica/,
  },
  'misspelt-claim': {
    objects: [claim({}), mounting({ persistentVolumeClaim: { claimName: 'ordrs' } })],
    report: unschedulable('persistentvolumeclaim "ordrs" not found'),
    fix: /^Use claim orders/,
  },
  'misspelt-host': {
    objects: [service, deployment('web', { env: { ORDERS_URL: 'http://ordrs:80' } })],
    report: crashing,
    log: 'dial tcp: lookup ordrs on 10.43.0.10:53: no such host',
    fix: /^Use orders in ORDERS_URL/,
  },
  'read-only-root': {
    objects: [statefulSet('web', { container: { securityContext: { readOnlyRootFilesystem: true } } })],
    report: crashing,
    log: 'open /var/cache/app.db: read-only file system',
    fix: /^Let it write/,
  },
  finalizer: {
    objects: [deployment('web')],
    report: terminating(['example.com/hold']),
    fix: /^Remove the finalizers/,
  },
  'lost-node': { objects: [statefulSet('web')], report: terminating(), isNodeLost: true, fix: /^Delete it by force/ },
  partition: {
    objects: [statefulSet('web', { spec: { updateStrategy: { rollingUpdate: { partition: 1 } } } })],
    report: heldBack,
    fix: /^Lower the partition/,
  },
  'on-delete': {
    objects: [statefulSet('web', { spec: { updateStrategy: { type: 'OnDelete' } } })],
    report: heldBack,
    fix: /^Let the controller replace/,
  },
};

describe.concurrent('the server accepts each command for', () => {
  test.for(Object.entries(cases))('%s', async ([name, each], { expect, onTestFinished }) => {
    const stage = await Stage.forTest(lab, `dry-run-${name}`, onTestFinished);
    await stage.apply(...each.objects);
    const podsIn = (objects: any[]) => objects.filter(({ kind }) => kind === 'Pod');
    const objects: any[] = await waitFor('the pods', async () => {
      const { items } = await stage.get('pods,deployments,replicasets,statefulsets,services,pvc');
      return podsIn(items).length === (each.pods ?? 1) && items;
    });
    // A full lab may have placed them already.
    for (const { spec } of podsIn(objects)) delete spec.nodeName;
    podsIn(objects).forEach((pod, index) => each.report(pod, index, objects));
    const node = {
      kind: 'Node',
      metadata: { name: 'n1', labels: { 'kubernetes.io/hostname': 'n1' } },
      status: { conditions: [{ type: 'Ready', status: each.isNodeLost ? 'Unknown' : 'True' }] },
    };
    const pod = { kind: 'Pod', namespace: stage.namespace, name: podsIn(objects)[0].metadata.name };
    const { findings } = diagnose([...objects, node], {
      context: 'lab',
      now: Date.now() + 600_000,
      coverage: ALL_KINDS.map(({ kind }) => ({ kind, state: 'complete' })),
      answers: each.log ? [{ type: 'log', pod, container: 'app', lines: [each.log] }] : [],
    });
    const withCommands = findings.flatMap(({ fixes }) => fixes).filter((fix) => fix.command ?? fix.commands);
    expect(withCommands.map(({ title }) => title)).toContainEqual(expect.stringMatching(each.fix));
    expect(await refusedCommands(lab, findings)).toEqual([]);
  });
});
