import { describe, expect, test } from 'vitest';
import { MAX_TIMELINE_ENTRIES } from '../../../../src/core/analysis/timeline/timeline';
import { withHistory } from '../../../../src/core/engine/history';
import type { EndedFault } from '../../../../src/core/model/journal';
import { reportJson } from '../../../../src/core/report/json';
import { reportMarkdown } from '../../../../src/core/report/markdown';
import { reportText } from '../../../../src/core/report/text';
import type { Scope } from '../../../../src/core/world/scope';
import { outline } from '../../../harness/cli';
import { assertInert } from '../../../harness/markdown';
import {
  ago,
  crashLooping,
  deployment,
  diagnose,
  event,
  exited,
  logOf,
  NOW,
  NS,
  object,
  ownedBy,
  pod,
  replicaSet,
  running,
  settled,
  stuck,
} from '../../../harness/rules/world';

const API = { kind: 'Deployment', namespace: NS, name: 'api' };
const SINCE: Scope = { target: API, sinceMs: 3_600_000 };
const HASH = '7d9c5b6f48';
const secondsAgo = (time = NaN) => (NOW - time) / 1000;
const at = (seconds: number) => NOW - seconds * 1000;

function history(objects: any[], more?: Parameters<typeof diagnose>[1], scope = SINCE) {
  const { diagnosis } = diagnose(objects, more);
  const report = withHistory(diagnosis.world, scope, diagnosis.report(scope));
  const { findings, timeline } = report;
  return {
    ...report,
    report,
    world: diagnosis.world,
    needs: diagnosis.needs(scope),
    spans: outline(findings).map(
      (line, index) => `${line} ${secondsAgo(findings[index].since)}–${secondsAgo(findings[index].until)}`,
    ),
    entries: timeline!.entries.map((entry) => `${secondsAgo(entry.at)} ${entry.type}: ${entry.text}`),
  };
}

const created = (raw: any, seconds: number, annotations: object = {}) => ({
  ...raw,
  metadata: {
    ...raw.metadata,
    creationTimestamp: ago(seconds),
    annotations: { ...raw.metadata.annotations, ...annotations },
  },
});
const old = () => settled().map((each) => created(each, 90_000));

const readyPod = (
  readyFor: number,
  state: object = {},
  { name = 'a', container = {}, conditions = [] as object[], age = 9000 } = {},
) =>
  pod(
    name,
    { ...running(9000), ...state },
    {
      container,
      meta: { creationTimestamp: ago(age) },
      status: { conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: ago(readyFor) }, ...conditions] },
    },
  );
const restarted = (lastState: object, options = {}) =>
  readyPod(1180, { ...running(1190), restartCount: 1, lastState }, options);

const repeated = (about: any, reason: string, text: string, from: number, to: number, count = 1) => ({
  ...event(about, reason, text, {
    at: to,
    container: about.kind === 'Pod' && reason !== 'FailedScheduling' ? 'main' : '',
  }),
  ...(/^(?:Scaling|Node|Preempted)/.test(reason) && { type: 'Normal' }),
  firstTimestamp: ago(from),
  count,
});
const scaled = (text: string, seconds: number) => repeated(deployment(), 'ScalingReplicaSet', text, seconds, seconds);
const gone = { kind: 'Pod', metadata: { name: `api-${HASH}-x7k2p`, uid: 'gone' } };
const probed = { container: { readinessProbe: { httpGet: { port: 80, path: '/ready' } } } };
const UNREADY = 'Readiness probe failed: HTTP probe failed with statuscode: 503';

describe('a fault that has ended', () => {
  const oomKill = restarted(exited(137, { reason: 'OOMKilled', ran: 7000, at: 1200 }));

  test('is reported only if it ended within the span', () => {
    expect(history([...old(), oomKill]).spans).toEqual(['info container.oom-killed Deployment/api 1200–1180']);
    expect(history([...old(), oomKill], {}, { target: API, sinceMs: 600_000 }).findings).toEqual([]);
    expect(history([...old(), oomKill], {}, { target: API }).findings).toEqual([]);
  });

  test('is named by the log of its failed run, which raises no present fault', () => {
    const objects = [...old(), restarted(exited(1, { at: 1200 }))];
    expect(history(objects).needs).toContainEqual(
      expect.objectContaining({ type: 'log', isPast: true, previous: true }),
    );
    const answers = [{ ...logOf('a', 'listen tcp :80: bind: address already in use'), isPast: true }];
    const { spans, findings } = history(objects, { answers });
    expect(spans).toEqual(['info container.port-in-use Deployment/api 1200–1180']);
    expect(findings[0].fixes.filter(({ command, actions }) => command ?? actions)).toEqual([]);
  });

  test.for([
    ['from 0 to 1', 'from 1 to 0'],
    ['to 1', 'to 0 from 1'],
    ['to 1', 'to 0'],
  ])('is a rollout that was rolled back, where events say "%s" and "%s"', ([up, down]) => {
    const bad = created(replicaSet(2, 0, { image: 'corp/api:8' }, { replicas: 0 }), 900);
    const { spans, findings, entries, timeline } = history([
      created(deployment({ readyReplicas: 1, availableReplicas: 1 }), 90_000),
      created(replicaSet(3, 1), 90_000, { 'deployment.kubernetes.io/revision-history': '1' }),
      { ...bad, metadata: { ...bad.metadata, name: `api-${HASH}` }, spec: { ...bad.spec, replicas: 0 } },
      { ...readyPod(8000), metadata: { ...readyPod(8000).metadata, ...ownedBy('ReplicaSet', 'api-r3') } },
      scaled(`Scaled up replica set api-${HASH} ${up}`, 900),
      repeated(gone, 'Failed', 'Failed to pull image "corp/api:8": manifest unknown', 895, 700, 4),
      scaled(`Scaled down replica set api-${HASH} ${down}`, 600),
    ]);
    expect(spans).toEqual(['info image.not-found Deployment/api 895–600']);
    expect(findings[0].summary).toMatch(/^Over since revision 2 was rolled back\. At the time: Image corp\/api:8/);
    expect(entries.filter((line) => line.includes(' revision:'))).toEqual([
      '900 revision: Revision 2: image "corp/api:7" → "corp/api:8"',
      '600 revision: Revision 3, a rollback to revision 1: image "corp/api:8" → "corp/api:7"',
    ]);
    expect([timeline?.changeBefore?.at, timeline?.firstFailure?.at].map((each) => secondsAgo(each))).toEqual([
      900, 895,
    ]);
  });

  test('is a wait for a node, and not a moment’s wait', () => {
    const waited = (seconds: number) => {
      const conditions = [{ type: 'PodScheduled', status: 'True', lastTransitionTime: ago(2000 - seconds) }];
      const placed = readyPod(100, {}, { conditions, age: 2000 });
      const verdict = repeated(placed, 'FailedScheduling', '0/3 nodes are available: 3 Insufficient cpu.', 2000, 2000);
      return history([...old(), placed, verdict]).spans;
    };
    expect([waited(700), waited(4)]).toEqual([['info schedule.insufficient-resources Deployment/api 2000–1300'], []]);
  });

  test('is a readiness outage, and neither a start, a shutdown nor stray failures', () => {
    const spans = (about: any, ...events: [number, number, number][]) =>
      history([...old(), about, ...events.map((each) => repeated(about, 'Unhealthy', UNREADY, ...each))]).spans;
    expect(spans(readyPod(595, {}, probed), [900, 600, 31])).toEqual([
      'info probe.readiness-failing Deployment/api 900–595',
    ]);
    // One event counts the start's failures too.
    expect(spans(readyPod(595, running(3000), probed), [2995, 600, 20])).toEqual([
      'info probe.readiness-failing Deployment/api 800–595',
    ]);
    expect(spans(readyPod(700, running(900), probed), [895, 705, 20])).toEqual([]);
    expect(spans(readyPod(8000, {}, probed), [900, 600, 5])).toEqual([]);
    const stop = repeated(gone, 'Killing', 'Stopping container main', 900, 900);
    const ofGone = (...times: [number, number, number]) =>
      history([...old(), readyPod(8000), stop, repeated(gone, 'Unhealthy', UNREADY, ...times)]).spans;
    expect([ofGone(899, 870, 30), ofGone(2000, 1850, 16), ofGone(915, 901, 14), ofGone(1150, 1000, 15)].flat()).toEqual(
      [],
    );
    expect(ofGone(1300, 905, 40)).toEqual(['info probe.readiness-failing Deployment/api 1300–905']);
  });

  test('is a failed run of which the status keeps only the count, once the next has succeeded', () => {
    const done = { restartCount: 1, state: exited(0, { reason: 'Completed', at: 500, ran: 100 }) };
    const options = {
      spec: { restartPolicy: 'OnFailure' },
      meta: { ownerReferences: [] },
      status: { phase: 'Succeeded' },
    };
    const scope = { namespace: NS, sinceMs: 3_600_000 };
    expect(history([pod('a', done, options)], {}, scope).spans).toEqual(['info container.crash Pod/a 600–600']);
    expect(history([pod('a', { ...done, restartCount: 0 }, options)], {}, scope).spans).toEqual([]);
    const well = readyPod(700);
    const backOff = repeated(well, 'BackOff', 'Back-off restarting failed container', 900, 720, 5);
    expect(history([...old(), well, backOff]).spans).toEqual(['info container.crash Deployment/api 900–700']);
  });

  test('is an eviction for the node’s memory', () => {
    const evicted = repeated(gone, 'Evicted', 'The node was low on resource: memory.', 900, 900);
    const { spans } = history([...old(), readyPod(880, running(890), { age: 899 }), evicted]);
    expect(spans).toEqual(['info node.pressure Deployment/api 900–880']);
  });

  test('is a node that was down, if the workload had a pod on it', () => {
    const conditions = [{ type: 'Ready', status: 'True', lastTransitionTime: ago(500) }];
    const node = { kind: 'Node', metadata: { name: 'n1', creationTimestamp: ago(90_000) }, status: { conditions } };
    const down = repeated(node, 'NodeNotReady', 'Node n1 status is now: NodeNotReady', 1500, 1500);
    const events = [node, { ...down, involvedObject: { kind: 'Node', name: 'n1' } }];
    const { spans, entries } = history([...old(), readyPod(490), ...events]);
    expect(spans).toEqual(['info node.not-ready Node/n1 1500–500']);
    expect(entries).toEqual([
      '1500 node: Stopped being Ready',
      '500 node: Became Ready',
      '490 readiness: Became Ready',
    ]);
    expect(history([...old(), readyPod(100, running(110), { age: 120 }), ...events]).spans).toEqual([]);
  });

  test('is not one that goes on in another pod, or whose pods cannot be read', () => {
    const backOff = repeated(gone, 'BackOff', 'Back-off restarting failed container', 400, 130, 9);
    const { findings } = history([...stuck(), pod('a', crashLooping(exited(1))), backOff]);
    expect(findings.filter(({ until }) => until)).toEqual([]);
    expect(history([...old(), backOff], { denied: ['Pod'] }).findings).toEqual([]);
  });

  test('is told once, under the name that it had while it was watched', () => {
    const ref = { kind: 'Pod', namespace: NS, name: gone.metadata.name };
    const words = {
      brief: 'port in use',
      summary: 'Its port is in use.',
      evidence: [],
      certainty: 'confirmed',
    } as const;
    const fault: EndedFault = {
      id: 'a',
      cause: 'container.port-in-use',
      subject: API,
      pods: [ref],
      ...words,
      since: at(410),
      until: at(100),
    };
    const objects = [
      ...old(),
      readyPod(8000),
      repeated(gone, 'BackOff', 'Back-off restarting failed container', 400, 130, 9),
    ];
    expect(history(objects).spans).toEqual(['info container.crash Deployment/api 400–130']);
    const journal = { since: at(9000), entries: [], faults: [fault] };
    expect(history(objects, { journal }).spans).toEqual(['info container.port-in-use Deployment/api 410–100']);
  });

  test('has its start and end in every form of the report', () => {
    const { world, report } = history([...old(), oomKill]);
    expect(reportJson(report)).toMatchObject({
      findings: [{ severity: 'info', since: ago(1200), until: ago(1180) }],
      timeline: [
        { time: ago(1200), type: 'exit', subject: { kind: 'Pod', name: 'a' }, mark: 'first-failure' },
        { time: ago(1180), type: 'readiness', text: 'Became Ready' },
      ],
    });
    for (const text of [reportText(world, SINCE, report), reportMarkdown(world, SINCE, report)]) {
      expect(text).toContain('from 11:40:00 to 11:40:20 UTC');
      expect(text).toContain('1 fault ended in the last 60 min.');
    }
  });
});

describe('the reach of the evidence', () => {
  const well = [...old(), readyPod(8000)];
  const twoHours = { target: API, sinceMs: 7_200_000 };

  test('is a gap where more is asked for, unless the journal goes back that far', () => {
    expect(history(well).gaps).toEqual([]);
    expect(history(well, {}, twoHours).gaps).toEqual([
      'Faults that ended more than 60 min ago may be missing, because events expire',
    ]);
    expect(history(well, { journal: { since: at(8000), entries: [], faults: [] } }, twoHours).gaps).toEqual([]);
  });

  test('says that events could not be read', () => {
    const { timeline, gaps } = history(well, { denied: ['Event'] });
    expect(timeline?.reach).toMatch(/^Events could not be read/);
    expect(gaps).toContain('Faults that have ended may be missing, because events could not be read');
  });
});

describe('the timeline', () => {
  const NOW_ONLY = { target: API };

  test('marks the present fault’s first failure, and a change before it that is older than its span', () => {
    const looping = pod('a', crashLooping(exited(1)));
    const { timeline, entries } = history(
      [
        ...stuck().map((each) => created(each, 20_000)),
        looping,
        repeated(looping, 'BackOff', 'Back-off restarting failed container', 100, 4, 7),
        repeated(gone, 'Evicted', 'The node was low on resource: memory.', 2000, 2000),
      ],
      {},
      NOW_ONLY,
    );
    expect(entries).toEqual([
      '20000 revision: Revision 2 was created',
      '2000 eviction: The node was low on resource: memory.',
      '100 exit: Back-off restarting failed container (×7)',
      '5 exit: Container main exited with code 1',
    ]);
    expect([timeline?.changeBefore, timeline?.firstFailure]).toEqual([timeline?.entries[0], timeline?.entries[2]]);
  });

  test('takes no other workload’s change for the lead, and leaves it out of a target’s timeline', () => {
    const other = object('StatefulSet', 'db', { replicas: 0 }, {}, { creationTimestamp: ago(8) });
    const objects = [...stuck().map((each) => created(each, 900_000)), pod('a', crashLooping(exited(1))), other];
    const wide = history(objects, {}, { namespace: NS });
    expect([wide.entries[0], wide.timeline?.changeBefore]).toEqual(['8 revision: Created', undefined]);
    expect(history(objects, {}, NOW_ONLY).entries).toEqual(['5 exit: Container main exited with code 1']);
  });

  test('has Helm’s revisions, and watches that were cut', () => {
    const annotations = { 'meta.helm.sh/release-name': 'shop', 'meta.helm.sh/release-namespace': NS };
    const revisions = [
      { release: 'shop', number: 4, status: 'failed' as const, createdAt: at(400), modifiedAt: at(100) },
    ];
    const stream = {
      name: 'pods',
      protocol: 'h2' as const,
      startedAt: at(90),
      timeoutSeconds: 300,
      marks: [],
      events: 0,
    };
    const streams = (['cut', 'cut', 'clean'] as const).map((how, id) => ({
      ...stream,
      id: `${id}`,
      ending: { how, atMs: 60_000 },
    }));
    const { entries } = history([...old().map((each) => created(each, 90_000, annotations)), readyPod(8000)], {
      answers: [{ type: 'helm-revisions', namespace: NS, revisions }],
      streams,
    });
    expect(entries).toEqual([
      '400 helm: Helm release shop, revision 4',
      '100 helm: Helm release shop, revision 4 failed',
      '30 watch: A watch was cut (and 1 more)',
    ]);
  });

  test('folds pods that do alike, and keeps the changes when it is full', () => {
    const pods = Array.from({ length: 300 }, (_, index) => readyPod(50, {}, { name: `p${index}` }));
    expect(history([...old(), ...pods]).entries).toEqual(['50 readiness: 300 pods: Became Ready']);
    const steps = Array.from({ length: 300 }, (_, index) => scaled(`Scaled up replica set api-r2 to ${index}`, index));
    const { entries, timeline } = history([...settled().map((each) => created(each, 3000)), ...steps]);
    expect([entries.length, entries[0], timeline?.omitted]).toEqual([
      MAX_TIMELINE_ENTRIES,
      '3000 revision: Revision 2 was created',
      101,
    ]);
  });

  test('folds a refusal that is repeated for one pod name after another', () => {
    const refusals = ['a', 'b', 'c'].map((name, index) =>
      repeated(replicaSet(2, 1), 'FailedCreate', `pods "api-${name}" is forbidden`, 900 - index, 900 - index),
    );
    expect(history([...old(), ...refusals]).entries).toEqual(['900 warning: pods "api-a" is forbidden (and 2 more)']);
  });

  test('shows the cluster’s text as text', () => {
    const warning = repeated(deployment(), 'Odd', '\x1b[2J[a](https://example.com) @here `x`\n# b', 10, 10);
    const { world, report } = history([...old(), warning]);
    const markdown = reportMarkdown(world, SINCE, report);
    assertInert(markdown);
    expect(markdown).toContain('example.com');
    expect(reportText(world, SINCE, report)).not.toContain('\x1b');
  });
});
