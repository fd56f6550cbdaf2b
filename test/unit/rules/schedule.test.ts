// The verdicts are those of kube-scheduler 1.8 to 1.34. One node cannot give those that count several.
import { describe, expect, test } from 'vitest';
import { commandOf, pending, worker } from '../../harness/rules/placement';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const CONTROL_PLANE = '1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: }';
const SELECTOR = "node(s) didn't match Pod's node affinity/selector";
const master = worker('master', { taints: [{ key: 'node-role.kubernetes.io/control-plane', effect: 'NoSchedule' }] });

describe('a bare verdict', () => {
  test.for([
    ['schedule.taint', `${CONTROL_PLANE}. preemption: 0/1 nodes are available: 1 Insufficient cpu.`],
    ['schedule.taint', "1 node(s) had taints that the pod didn't tolerate."],
    ['schedule.taint', '2 node(s) had untolerated taint(s).'],
    ['schedule.taint', "1 node(s) were unschedulable, 3 node(s) had taint {team: ml}, that the pod didn't tolerate."],
    ['schedule.cordoned', `${CONTROL_PLANE}, 1 node(s) were unschedulable.`],
    ['schedule.affinity', `${CONTROL_PLANE}, 2 ${SELECTOR}.`],
    ['schedule.affinity', "1 node(s) were unschedulable, 3 node(s) didn't match node selector."],
    ['schedule.affinity', 'MatchNodeSelector (2), PodToleratesNodeTaints (1).'],
    ['schedule.affinity', `${CONTROL_PLANE}, 2 node(s) had volume node affinity conflict.`],
    [
      'schedule.affinity',
      "2 node(s) didn't match pod affinity rules, 2 node(s) didn't match pod affinity/anti-affinity.",
    ],
    ['schedule.anti-affinity', `9 ${SELECTOR}, 1 node(s) didn't satisfy existing pods anti-affinity rules.`],
    ['schedule.anti-affinity', "3 node(s) didn't match pod topology spread constraints (missing required label)."],
    ['schedule.host-port', `1 node(s) didn't have free ports for the requested pod ports, 30 ${SELECTOR}.`],
    ['schedule.insufficient-resources', "1 Too many pods, 2 node(s) didn't match pod anti-affinity rules."],
    ['schedule.insufficient-resources', '2 node(s) exceed max volume count.'],
    ['volume.unbound-claim', "3 node(s) didn't find available persistent volumes to bind."],
    ['volume.unbound-claim', 'pod has unbound immediate PersistentVolumeClaims.'],
    ['volume.missing-claim', 'persistentvolumeclaim "data" not found.'],
  ])('%s: %s', ([cause, reasons]) => {
    const counts = [...reasons.split('preemption')[0].matchAll(/(?:^|, )(\d+) /g)];
    const total = counts.reduce((sum, [, count]) => sum + Number(count), 0) || 4;
    expect(explain(`0/${total} nodes are available: ${reasons}`).outline).toEqual([`error ${cause}`]);
  });

  test('of a pod’s events, only the newest counts', () => {
    const { outline } = explain(
      'Events:',
      '  Type     Reason            Age   From               Message',
      '  Warning  FailedScheduling  9m    default-scheduler  0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.',
      '  Warning  FailedScheduling  20s   default-scheduler  0/2 nodes are available: 2 node(s) were unschedulable.',
    );
    expect(outline).toEqual(['error schedule.cordoned']);
  });
});

describe('taints and selectors, on known nodes', () => {
  const verdict = `1 node(s) had untolerated taint {gpu: true}, 5 ${SELECTOR}, ${CONTROL_PLANE}`;
  const gpu = worker('gpu', { taints: [{ key: 'gpu', value: 'true', effect: 'NoSchedule' }] }, { pool: 'training' });
  const nodes = [master, gpu, worker('n1', {}, { pool: 'general' })];

  test('the taint blocks, if the selector finds its node', () => {
    const { outline, first, evidence } = k.diagnose([
      ...k.stuck(),
      ...nodes,
      pending(verdict, { nodeSelector: { pool: 'training' } }),
    ]);
    expect(outline).toEqual(k.stalling('schedule.taint'));
    expect(evidence?.[1]).toBe('gpu has the taint gpu=true:NoSchedule');
    expect(commandOf(first)).toContain(
      '"tolerations":[{"key":"gpu","operator":"Equal","value":"true","effect":"NoSchedule"}]',
    );
  });

  test('the selector blocks, if it finds none', () => {
    const { outline, first, evidence } = k.diagnose([
      ...k.stuck(),
      ...nodes,
      pending(verdict, { nodeSelector: { pool: 'genral' } }),
    ]);
    expect(outline).toEqual(k.stalling('schedule.affinity'));
    expect(evidence?.[1]).toBe('It asks for pool=genral; nodes have pool=general');
    expect(commandOf(first)).toContain('{"nodeSelector":{"pool":"general"}}');
  });

  test('a selector of another processor is not the first thing to go', () => {
    const nodeSelector = { 'kubernetes.io/arch': 'arm64' };
    const { first } = k.diagnose([...k.stuck(), ...nodes, pending(verdict, { nodeSelector })]);
    expect(first.fixes).toMatchObject([
      { title: 'Add a node with kubernetes.io/arch=arm64' },
      { title: 'In the node selector, drop kubernetes.io/arch=arm64', detail: expect.stringContaining('images') },
    ]);
  });

  test('a cordoned worker is reopened, and not the control plane', () => {
    const closed = [
      worker('master', { unschedulable: true }, { 'node-role.kubernetes.io/master': '' }),
      worker('n1', { unschedulable: true }),
    ];
    const { outline, first } = k.diagnose([...k.stuck(), ...closed, pending('2 node(s) were unschedulable')]);
    expect(outline).toEqual(k.stalling('schedule.cordoned'));
    expect(commandOf(first)).toBe('uncordon n1');
  });

  test('a cordoned control plane is not blamed for the workers’ taint', () => {
    const closed = worker('m', { unschedulable: true }, { 'kubernetes.io/role': 'master' });
    const refused = pending('1 node(s) were unschedulable, 1 node(s) had untolerated taint {gpu: true}');
    expect(k.diagnose([...k.stuck(), closed, gpu, refused]).outline).toEqual(k.stalling('schedule.taint'));
  });

  test.for([
    ['500', '500m'],
    ['64', '1'],
  ])('a request of %s cpu, which no node could meet, is lowered to %s', ([cpu, lowered]) => {
    const refused = pending('1 Insufficient cpu', {}, { container: { resources: { requests: { cpu } } } });
    const { first } = k.diagnose([...k.stuck(), k.node('n1', {}, { cpu: '4' }), refused]);
    expect(commandOf(first)).toBe(`set resources deployment/api -c main --requests=cpu=${lowered}`);
  });

  test('a text without events is judged by its nodes', () => {
    const shown = (toleration: string) =>
      explain(
        '$ kubectl describe pod web',
        'Status:       Pending',
        `Tolerations:  ${toleration}`,
        '$ kubectl describe node n1',
        'Taints:       dedicated=db:NoSchedule',
      ).outline;
    expect(shown('dedicated=web:NoSchedule')).toEqual(['error schedule.taint Pod/web']);
    expect(shown('dedicated=db:NoSchedule')).toEqual([]);
  });
});

describe('a place that is held', () => {
  const labels = (revision: number) => ({ meta: { labels: { app: 'api', 'pod-template-hash': `r${revision}` } } });
  const term = { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app: 'api' } } };
  const affinity = { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } };
  const repelled = pending("1 node(s) didn't match pod anti-affinity rules", { affinity }, labels(2));
  const rolling = [...k.stuck(), k.replicaSet(1, 1), worker('n1')];

  test('by the old revision, under anti-affinity', () => {
    const { outline, first } = k.diagnose([
      ...rolling,
      k.pod('old', k.running(), { revision: 1, ...labels(1) }),
      repelled,
    ]);
    expect(outline).toEqual(k.stalling('schedule.anti-affinity'));
    expect(first.brief).toBe('old revision holds its place');
    expect(commandOf(first)).toContain('"maxSurge":0,"maxUnavailable":1');
  });

  test('by an old pod that is leaving is only a wait', () => {
    const leaving = k.pod('old', k.running(), { revision: 1, meta: { deletionTimestamp: k.ago(-20) } });
    expect(k.diagnose([...rolling, leaving, repelled]).outline).toEqual(['info schedule.anti-affinity Deployment/api']);
  });

  test('by another workload, on a host port', () => {
    const port = (hostPort: number) => ({ container: { ports: [{ containerPort: 80, hostPort }] } });
    const others = [
      k.pod('dns', k.running(), { ...port(53), meta: { ownerReferences: [] } }),
      k.pod('edge', k.running(), { ...port(443), meta: { ownerReferences: [] } }),
    ];
    const refused = pending("1 node(s) didn't have free ports for the requested pod ports", {}, port(443));
    const { outline, first } = k.diagnose([...k.stuck(), worker('n1'), ...others, refused]);
    expect(outline).toEqual(k.stalling('schedule.host-port'));
    expect(first.summary).toBe('No node that the pod could use has host port 443 free: Pod prod/edge holds it.');
  });
});

describe('schedule.no-scheduler', () => {
  const unheard = (age: number, schedulerName = 'default-scheduler') =>
    k.pod('a', undefined, {
      ip: '',
      meta: { creationTimestamp: k.ago(age) },
      spec: { nodeName: undefined, schedulerName },
      status: { phase: 'Pending', conditions: [] },
    });

  test('names a scheduler that is silent', () => {
    const { outline, first } = k.diagnose([...k.stuck(), master, unheard(40, 'volcano')]);
    expect(outline).toEqual(k.stalling('schedule.no-scheduler'));
    expect(first.brief).toBe('scheduler volcano is silent');
  });

  test('lays the default one’s silence on the only control-plane node', () => {
    expect(k.diagnose([...k.stuck(), master, unheard(40)]).outline).toEqual([
      'error schedule.no-scheduler Node/master',
      '→ error schedule.no-scheduler Deployment/api',
      '→ → error rollout.stalled Deployment/api',
    ]);
  });

  test('is not a new pod, nor a row of a table', () => {
    expect(k.diagnose([...k.stuck(), master, unheard(3)]).outline).toEqual([]);
    expect(explain('web   0/1   Pending   0   2m').outline).toEqual([]);
  });
});
