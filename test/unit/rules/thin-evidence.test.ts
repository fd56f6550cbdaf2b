// What the input does not show is unknown, and a cause must account for the symptom.
import { describe, expect, test } from 'vitest';
import { pending, worker } from '../../harness/rules/placement';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const CONTROL_PLANE = '1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: }';
const master = worker('master', { taints: [{ key: 'node-role.kubernetes.io/control-plane', effect: 'NoSchedule' }] });
const STALLED = ['error rollout.stalled Deployment/api'];

const describedPod = (...lines: string[]) => [
  '$ kubectl describe pod till-0',
  'Name:           till-0',
  'Labels:         app=till',
  'Status:         Running',
  'IP:             10.1.0.4',
  'Controlled By:  StatefulSet/till',
  ...lines,
];
const container = (name: string, port: string, state = ['    State:  Running', '    Ready:  True']) => [
  `  ${name}:`,
  '    Image:  corp/till:3',
  `    Port:   ${port}`,
  ...state,
  '    Restart Count:  0',
];

describe('a described Service', () => {
  const causes = (target: string, endpoints: string | undefined, ...containers: string[]) =>
    explain(
      '$ kubectl describe service till',
      'Name:        till',
      'Selector:    app=till',
      'IP:          10.96.0.9',
      'Port:        web  80/TCP',
      `TargetPort:  ${target}/TCP`,
      ...(endpoints === undefined ? [] : [`Endpoints:   ${endpoints}`]),
      ...describedPod(...containers),
    ).findings.map(({ cause, certainty }) => `${certainty} ${cause}`);

  test.for([
    ['8080/TCP', '10.1.0.4:8080', []],
    ['8080/TCP', '[fd00::4]:8080', []],
    ['8080/TCP', undefined, []],
    ['8080/TCP (web)', '10.1.0.4:8080', []],
    ['8080/TCP', '<none>', ['likely service.port-mismatch']],
    ['8080/TCP', '10.1.0.4', ['likely service.port-mismatch']],
    ['8080/TCP (http)', undefined, ['confirmed service.port-mismatch']],
  ] as const)('with a named target, the port %s and the endpoints %s', ([port, endpoints, expected]) => {
    expect(causes('web', endpoints, 'Containers:', ...container('main', port))).toEqual(expected);
  });

  test('may lead to a sidecar, which is printed as an init container', () => {
    const main = ['Containers:', ...container('main', '80/TCP')];
    expect(causes('4180', undefined, 'Init Containers:', ...container('login', '4180/TCP'), ...main)).toEqual([]);
    expect(causes('4180', undefined, ...main)).toEqual(['likely service.port-mismatch']);
  });
});

describe('a described pod', () => {
  test('may have a container that was meant to end', () => {
    const ended = ['    State:  Terminated', '      Reason:  Completed', '      Exit Code:  0', '    Ready:  False'];
    const text = describedPod('Containers:', ...container('main', '80/TCP'), ...container('warm', '<none>', ended));
    expect(explain(...text).outline).toEqual([]);
  });

  test('may have a memory limit as a whole', () => {
    const killed = ['    State:  Terminated', '      Reason:  OOMKilled', '      Exit Code:  137', '    Ready:  False'];
    const first = (...head: string[]) =>
      explain(...describedPod(...head, 'Containers:', ...container('main', '80/TCP', killed))).findings[0];
    expect(first('Resources:', '  Limits:', '    memory:  96Mi').summary).toContain('its pod’s memory limit of 96Mi');
    expect(first().fixes[0].detail).not.toContain('node');
  });

  test('below its StatefulSet’s partition is meant to keep its image', () => {
    const waiting = ['    State:  Waiting', '      Reason:  ErrImagePull', '    Ready:  False'];
    const causes = (partition: number) =>
      explain(
        '$ kubectl describe statefulset till',
        'Name:             till',
        'Replicas:         2 desired | 2 total',
        'Update Strategy:  RollingUpdate',
        `  Partition:      ${partition}`,
        'Pod Template:',
        '  Containers:',
        '   main:',
        '    Image:  corp/till:4',
        ...describedPod('Containers:', ...container('main', '80/TCP', waiting)),
      ).findings.map(({ cause }) => cause);
    expect(causes(0)).toContain('rollout.statefulset-stuck');
    expect(causes(1)).toEqual(['rollout.stalled']);
  });
});

describe('the scheduler is quoted', () => {
  test.for([
    [`${CONTROL_PLANE}, 6 cannot allocate all claims. still not schedulable`, 'cannot allocate all claims'],
    [`6 node(s) had no accelerator slice, ${CONTROL_PLANE}`, 'no accelerator slice'],
    [`1 Insufficient cpu, 6 node(s) were vetoed by the quota plugin`, 'vetoed by the quota plugin'],
    [`${CONTROL_PLANE}, 6 node(s) didn't satisfy plugin(s) [DynamicResources]`, 'DynamicResources'],
    ['pod group is not ready', 'pod group is not ready'],
    [CONTROL_PLANE, 'untolerated taint'],
  ])('for %s', ([reasons, words]) => {
    const live = k.diagnose([...k.stuck(), master, pending(reasons)]);
    expect(live.outline).toEqual(STALLED);
    expect([live.first.brief, live.first.fixes.some(({ command }) => command)]).toEqual([
      expect.stringContaining(words),
      false,
    ]);
    const pasted = explain(`0/7 nodes are available: ${reasons}.`);
    expect([pasted.outline, pasted.findings[0].evidence[0].text]).toEqual([
      ['error rollout.stalled'],
      expect.stringContaining(words),
    ]);
  });

  test.for([
    ['6 Insufficient cpu, 1 node(s) were vetoed by the quota plugin', 'likely'],
    ["1 Insufficient cpu, 6 node(s) didn't satisfy plugin(s) [NodeAffinity]", 'confirmed'],
    ['1 Insufficient cpu', 'confirmed'],
  ])('beside the cause, for %s', ([reasons, certainty]) => {
    const { outline, first } = k.diagnose([...k.stuck(), pending(reasons)]);
    expect([outline, first.certainty]).toEqual([k.stalling('schedule.insufficient-resources'), certainty]);
  });
});

test('a dead node is blamed only if it would take the pod', () => {
  const [team, unreachable] = ['team', 'node.kubernetes.io/unreachable'].map((key) => ({ key, effect: 'NoSchedule' }));
  const causeOfTaint = (taints: object[]) => {
    const dead = worker('w2', { taints }, {}, [{ type: 'Ready', status: 'Unknown', reason: 'NodeStatusUnknown' }]);
    const nodes = [worker('w1', { taints: [team] }), dead];
    const { findings } = k.diagnose([...k.stuck(), ...nodes, pending('7 node(s) had untolerated taint(s)')]);
    const { brief, causedBy } = findings.find(({ cause }) => cause === 'schedule.taint')!;
    return [brief, causedBy?.split(':')[0]];
  };
  expect(causeOfTaint([unreachable, team])).toEqual(['taint team not tolerated', undefined]);
  expect(causeOfTaint([unreachable])).toEqual(['taint unreachable not tolerated', 'node.not-ready']);
});

test('the JSON of a Deployment that has just started shows no outage', () => {
  const conditions = [
    { type: 'Available', status: 'False', lastUpdateTime: k.ago(120), lastTransitionTime: k.ago(120) },
    { type: 'Progressing', status: 'True', lastUpdateTime: k.ago(120), lastTransitionTime: k.ago(120) },
  ];
  const items = [k.deployment({ conditions }), k.replicaSet(2, 0), k.pod('api-r2-a', { ...k.running(), ready: false })];
  const list = { apiVersion: 'v1', items: items.map((item) => ({ apiVersion: 'v1', ...item })), kind: 'List' };
  expect(explain(JSON.stringify(list, undefined, 4)).outline).toEqual([]);
});
