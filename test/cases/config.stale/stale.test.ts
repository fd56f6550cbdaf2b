import { expect, test } from 'vitest';
import { Diagnosis } from '../../../src/core/engine/diagnose';
import { readConfig } from '../../../src/core/evidence/config';
import { ConfigHistory } from '../../../src/core/evidence/config-history';
import { Redactor } from '../../../src/core/redact/redactor';
import { World } from '../../../src/core/world/world';
import {
  aged,
  born,
  DAY,
  diagnoseConfig,
  ENV_FROM,
  notReadyFor,
  oldPod,
  PASSWORD,
  patched,
  restarted,
  serverOf,
  stored,
  write,
} from '../../harness/rules/config';
import { deployment, event, NS, observe, pod, replicaSet, running } from '../../harness/rules/world';

const serving = (container: object, only = oldPod(container), ready = 1) => [
  aged(deployment({ readyReplicas: ready, availableReplicas: ready }), DAY),
  aged(replicaSet(1, ready, container), DAY),
  only,
];
const SETTINGS = [patched('POOL_SIZE', '20')];
const STALE = ['info config.stale Deployment/api'];

test('a pod that started before the edit is offered a restart', async () => {
  const { outline, first } = await diagnoseConfig(serving(ENV_FROM), SETTINGS, '');
  expect(outline).toEqual(STALE);
  expect(first?.summary).toMatch(/1 pod started before that, with the earlier value of POOL_SIZE\.$/);
  expect(first?.fixes).toMatchObject([{ actions: [{ type: 'restart' }] }]);
  expect(first?.fixes[0]?.command?.slice(-3)).toEqual(['rollout', 'restart', 'deployment/api']);
});

test.for([
  ['the edited file', 'POOL_SIZE', STALE],
  ['another file', 'REGION', []],
  ['the whole volume', undefined, []],
] as const)('a mount of %s', async ([, subPath, expected]) => {
  const container = { volumeMounts: [{ name: 'conf', mountPath: '/conf', subPath }] };
  const only = oldPod(container, { spec: { volumes: [{ name: 'conf', configMap: { name: 'settings' } }] } });
  expect((await diagnoseConfig(serving(container, only), SETTINGS, '')).outline).toEqual(expected);
});

test.for([
  ['50', []],
  ['60', STALE],
] as const)('a value of 50 that is edited, and then set to %s', async ([last, expected]) => {
  const history = new ConfigHistory(() => 0);
  const ref = { kind: 'ConfigMap', namespace: NS, name: 'settings' } as const;
  const version = (value: string, age: number) =>
    stored('ConfigMap', 'settings', { POOL_SIZE: value }, [write('helm', age, ['POOL_SIZE'])]);
  for (const each of [version('50', 2 * DAY), version('5O', 200)])
    await readConfig(ref, [], serverOf([each], history), new Redactor());
  const now = version(last, 100);
  expect((await diagnoseConfig(serving(ENV_FROM), [now], '', { history })).outline).toEqual(expected);
});

test('a healthy restart raises nothing, while it runs or afterwards', async () => {
  expect(
    (await diagnoseConfig(restarted(ENV_FROM, { state: { ...running(2), ready: false } }), SETTINGS, '')).outline,
  ).toEqual([]);
  const fresh = pod('new', running(60), { container: ENV_FROM, revision: 1, meta: born(60) });
  expect((await diagnoseConfig(serving(ENV_FROM, fresh), SETTINGS, '')).outline).toEqual([]);
});

test('a healthy workload’s config is read only when it is the target', () => {
  const diagnosis = new Diagnosis(new World(observe(serving(ENV_FROM))));
  expect(
    [...diagnosis.needs({}), ...diagnosis.needs({ namespace: NS })].filter(({ type }) => type === 'config'),
  ).toEqual([]);
});

test('an old password explains a refused login, and an old log level does not', async () => {
  const container = { ...ENV_FROM, ...PASSWORD, readinessProbe: { httpGet: { port: 80 } } };
  const unready = pod(
    'old',
    { ...running(DAY), ready: false },
    { container, revision: 1, meta: born(DAY), status: notReadyFor(80) },
  );
  const objects = [
    ...serving(container, unready, 0),
    event(unready, 'Unhealthy', 'Readiness probe failed: HTTP probe failed with statuscode: 503', {
      container: 'main',
    }),
  ];
  const causes = async (configs: object[]) => {
    const { findings } = await diagnoseConfig(
      objects,
      configs,
      'ERROR pq: password authentication failed for user "api"',
      { writer: 'old' },
    );
    return findings.map(({ severity, cause }) => `${severity} ${cause}`);
  };
  const effects = ['error container.dependency-rejected', 'error probe.readiness-failing', 'error rollout.stalled'];
  expect(await causes([stored('Secret', 'db', { password: '' }, [write('vault', 100, ['password'])])])).toEqual([
    'error config.stale',
    ...effects,
  ]);
  expect(await causes([patched('LOG_LEVEL', 'debug')])).toEqual([...effects, 'info config.stale']);
});
