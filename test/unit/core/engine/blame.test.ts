// A change is blamed, and a rollback offered, only when timing or evidence ties the change to the fault.
import { describe, expect, test } from 'vitest';
import { Redactor } from '../../../../src/core/redact/redactor';
import { reportText } from '../../../../src/core/report/text';
import { caller, CRASHING, server, service } from '../../../harness/rules/services';
import * as k from '../../../harness/rules/world';

function revision(number: number, container: object, age = 5000) {
  const set = k.replicaSet(number, 0, container, { replicas: 0 });
  return { ...set, metadata: { ...set.metadata, creationTimestamp: k.ago(age) } };
}
const env = (value: string) => ({ env: [{ name: 'VERBOSITY', value }] });
const finished = (age: number, meta: object = {}) => {
  const conditions = [
    { type: 'Progressing', status: 'True', reason: 'NewReplicaSetAvailable', lastUpdateTime: k.ago(age) },
  ];
  const deployment = k.deployment({ conditions });
  return { ...deployment, metadata: { ...deployment.metadata, ...meta } };
};
const crashing = (age: number, restartCount = 3, more: object = {}) =>
  k.pod('api-r2-a', { ...CRASHING, restartCount }, { meta: { creationTimestamp: k.ago(age) }, ...more });
const rollback = ({ first }: ReturnType<typeof k.diagnose>) =>
  first.fixes.find(({ title }) => title.startsWith('Roll back'));

describe('a rollout that finished 20 minutes ago', () => {
  const blamed = (objects: object[], line = 'FATAL bad route table') => {
    const result = k.diagnose([finished(1200), revision(1, env('low')), revision(2, env('high')), ...objects], {
      answers: [k.logOf('api-r2-a', line)],
    });
    return [result.first.summary.includes('since VERBOSITY changed'), !!rollback(result)];
  };
  const ranFor = (ran: number, restartCount: number) =>
    k.pod(
      'api-r2-a',
      { ...k.crashLooping(k.exited(1, { ran })), restartCount },
      { meta: { creationTimestamp: k.ago(1205) } },
    );
  const backOff = (pod: object, since: number, at = 6) => ({
    ...k.event(pod, 'BackOff', 'Back-off restarting failed container', { container: 'main', at }),
    firstTimestamp: k.ago(since),
  });

  test.for([
    ['a pod that was made later', [crashing(100)]],
    ['a pod with too few restarts to have failed all along', [crashing(1205)]],
    ['a pod whose one run lasted until now', [ranFor(1190, 1)]],
    ['a pod whose first back-off came later', [crashing(1205, 40), backOff(crashing(1205), 500)]],
  ] as const)('is not blamed for %s', ([, objects]) => {
    expect(blamed([...objects])).toEqual([false, false]);
  });

  test.for([
    ['a pod that has failed all along', [crashing(1205, 8), backOff(crashing(1205), 1195)]],
    ['a pod whose every run lasts a minute', [ranFor(60, 6), backOff(crashing(1205), 1078)]],
    ['the same without its events', [crashing(1205, 8)]],
    ['the successor of such a pod', [crashing(100), backOff(k.pod('api-r2-gone', undefined), 1195, 110)]],
  ] as const)('is blamed for %s', ([, objects]) => {
    expect(blamed([...objects])).toEqual([true, true]);
  });

  test('is not blamed by a description that does not date it', () => {
    const progress = { type: 'Progressing', status: 'True', reason: 'NewReplicaSetAvailable' };
    const { facts } = k.observe([
      k.deployment({ conditions: [progress] }),
      revision(1, env('low')),
      revision(2, env('high')),
      crashing(100),
    ]);
    expect(rollback(k.diagnose([], { facts: facts.map((each) => ({ ...each, isPartial: true })) }))).toBeUndefined();
  });

  test('is blamed by a line that names the variable', () => {
    expect(blamed([crashing(100)], 'FATAL VERBOSITY is out of range')).toEqual([true, true]);
  });
});

test.for([
  ['1Gi', '512Mi', true],
  [undefined, '512Mi', true],
  ['256Mi', '512Mi', false],
] as const)('a memory limit that went from %s to %s is rolled back: %s', ([before, after, expected]) => {
  const limited = (memory?: string) => ({ resources: { limits: memory && { memory } } });
  const killed = k.pod('a', k.crashLooping(k.exited(137, { reason: 'OOMKilled' })), { container: limited(after) });
  for (const rollout of [k.deployment(), finished(1200)])
    expect(!!rollback(k.diagnose([rollout, revision(1, limited(before)), revision(2, limited(after)), killed]))).toBe(
      expected,
    );
});

describe('the rollback', () => {
  const image = (tag: number) => ({ image: `corp/api:${tag}` });
  const failed = k.pod('api-r2-x', undefined);
  const backOff = (at: number) =>
    k.event(failed, 'BackOff', 'Back-off restarting failed container', { container: 'main', at });
  const stopped = k.event(failed, 'Killing', 'Stopping container main', { container: 'main', at: 98 });

  test.for([
    ['restarted long before it was replaced', [backOff(900)], 2],
    ['restarted, and was running when it was replaced', [backOff(110), stopped], 2],
    ['was failing when it was replaced', [backOff(110)], 1],
  ] as const)('judges a revision that %s', ([, events, number]) => {
    const history = [revision(1, image(1)), revision(2, image(2), 1000), revision(3, image(3), 100)];
    const result = k.diagnose([k.deployment(), ...history, ...events, crashing(100, 3, { revision: 3 })]);
    expect(rollback(result)?.title).toBe(`Roll back to revision ${number}`);
  });

  test.for([
    [{ args: ['--port', '80'] }, { args: ['--port 80'] }, 'args "["--port","80"]" → "["--port 80"]"'],
    [{ env: [{ name: 'A' }, { name: 'B' }] }, { env: [{ name: 'B' }, { name: 'A' }] }, 'exited'],
    ...[['/etc/a', '/etc/x']].map(([before, after]) => {
      const mounts = (mountPath: string) => ({
        volumeMounts: [mountPath, '/etc/b'].map((path) => ({ name: 'v', mountPath: path })),
      });
      return [mounts(before), mounts(after), '"/etc/a" → "/etc/x"'] as const;
    }),
  ] as const)('is offered from %j to %j', ([before, after, evidence]) => {
    const result = k.diagnose([k.deployment(), revision(1, before), revision(2, after), crashing(100)]);
    expect([rollback(result)?.title, result.evidence?.[0]]).toEqual([
      'Roll back to revision 1',
      expect.stringContaining(evidence),
    ]);
  });

  test.for([
    [{ annotations: { 'meta.helm.sh/release-name': 'shop' } }, 'Helm release shop'],
    [
      { annotations: { 'argocd.argoproj.io/tracking-id': 'shop:apps/Deployment:prod/api' } },
      'Argo CD application shop',
    ],
    [
      { labels: { 'app.kubernetes.io/instance': 'shop' }, managedFields: [{ manager: 'argocd-controller' }] },
      'Argo CD application shop',
    ],
    [{ labels: { 'kustomize.toolkit.fluxcd.io/name': 'shop' } }, 'Flux Kustomization shop'],
  ] as const)('names the owner of %j', ([meta, owner]) => {
    const result = k.diagnose([
      new Redactor().object(finished(99, meta)),
      revision(1, image(1)),
      revision(2, image(2)),
      crashing(100),
    ]);
    expect(result.first.fixes[0].detail).toContain(`${owner} owns this Deployment`);
    expect(reportText(result.diagnosis.world, {}, result)).toContain(owner);
  });
});

test('the impact is that of the workload that was asked about', () => {
  const db = [k.object('Deployment', 'db', { replicas: 5 }, {}), service('db'), server('db', { state: CRASHING })];
  const { diagnosis } = k.diagnose([...db, ...k.stuck(), caller(CRASHING)], {
    answers: [k.logOf('a', 'FATAL dial tcp 10.96.5.5:5432: connect: connection refused')],
  });
  const scope = { target: { kind: 'Deployment', namespace: k.NS, name: 'api' } };
  expect(reportText(diagnosis.world, scope, diagnosis.report(scope))).toMatch(
    /ERROR {2}Deployment prod\/db[^]*Impact: .* 0 of 1 pod ready/,
  );
});
