import { describe, expect, test } from 'vitest';
import { configChangesViews } from '../../../src/app/views/changes';
import { readConfig } from '../../../src/core/evidence/config';
import { ConfigHistory } from '../../../src/core/evidence/config-history';
import { Redactor } from '../../../src/core/redact/redactor';
import {
  aged,
  API,
  born,
  DAY,
  diagnoseConfig,
  ENV_FROM,
  notReadyFor,
  PASSWORD,
  patched,
  restarted,
  serverOf,
  stored,
  write,
} from '../../harness/rules/config';
import { history as helmHistory, INSTALLED, withMeta } from '../../harness/rules/helm';
import {
  ago,
  crashing,
  crashLooping,
  deployment,
  event,
  exited,
  NOW,
  NS,
  object,
  ownedBy,
  pod,
  replicaSet,
  running,
  stalling,
  waiting,
} from '../../harness/rules/world';

const STALE = 'info config.stale Deployment/api';
const BLAMED = [...crashing('config.changed'), STALE];
const CLEARED = [...stalling('container.crash'), STALE];
const ATOI = 'panic: strconv.Atoi: parsing "1O": invalid syntax';
const REFUSED = 'FATAL:  password authentication failed for user "billing"';
const chained = (...causes: string[]) =>
  causes.map((cause, depth) => `${'→ '.repeat(depth)}error ${cause} Deployment/api`);
const undoes = (findings: readonly any[]) =>
  findings.flatMap(({ fixes }) => fixes).some(({ command }) => command?.includes('undo'));

describe('an edit that the error points at', () => {
  test('is named with its time, manager and key', async () => {
    const { outline, first, findings } = await diagnoseConfig(restarted(ENV_FROM), [patched('POOL_SIZE', '1O')], ATOI);
    expect(outline).toEqual(BLAMED);
    expect(first).toMatchObject({
      certainty: 'confirmed',
      brief: 'fails since POOL_SIZE in ConfigMap settings changed',
      summary:
        'ConfigMap settings was edited by kubectl-patch at 2026-03-01 11:58:20 UTC, and pods that started since fail: the error quotes "1O" from the new value of POOL_SIZE.',
    });
    expect(findings.at(-1)?.fixes).toMatchObject([{ title: 'Do not restart these pods' }]);
  });

  test.for([
    ['Python', 'WORKERS', 'four', "ValueError: invalid literal for int() with base 10: 'four'"],
    [
      'Spring',
      'SERVER_TIMEOUT',
      'x',
      "java.lang.IllegalStateException: Failed to bind properties under 'server.timeout'",
    ],
    ['Node.js', 'CACHE', 'memcache', 'Error: unknown backend memcache'],
    ['JSON', 'MODE', 'fast-lane', '{"level":"fatal","msg":"bad setting","error":"no mode fast-lane"}'],
    ['logfmt', 'MODE', 'fast-lane', 'level=fatal msg="no mode fast-lane"'],
  ] as const)('is found among all that a manager wrote: %s', async ([, key, value, log]) => {
    const data = { LOG_LEVEL: 'fatal', 'app.yaml': 'level: 1\nmsg: 2', [key]: value };
    const settings = stored('ConfigMap', 'settings', data, [write('helm', 100, Object.keys(data), ['chart'])]);
    const { outline, first } = await diagnoseConfig(restarted(ENV_FROM), [settings], log);
    expect([outline, first?.certainty, first?.brief]).toEqual([
      BLAMED,
      'likely',
      `fails since ${key} in ConfigMap settings changed`,
    ]);
  });

  test('is found in a file of a projected volume, whose pod needs no restart', async () => {
    const spec = { volumes: [{ name: 'conf', projected: { sources: [{ configMap: { name: 'settings' } }] } }] };
    const objects = restarted({ volumeMounts: [{ name: 'conf', mountPath: '/etc/nginx' }] }, { spec });
    const log = 'nginx: [emerg] unknown directive "lisen" in /etc/nginx/nginx.conf:2';
    const { outline, first } = await diagnoseConfig(objects, [patched('nginx.conf', 'server {\n  lisen 80;\n}')], log);
    expect([outline, first?.summary]).toEqual([
      crashing('config.changed'),
      expect.stringContaining('"lisen" from the new value of nginx.conf'),
    ]);
  });

  test('wins over a new image, and takes the rollback away', async () => {
    const objects = restarted(ENV_FROM, { changed: { image: 'corp/api:8' } });
    const { outline, first, findings, evidence } = await diagnoseConfig(objects, [patched('POOL_SIZE', '1O')], ATOI);
    expect([outline, first?.certainty, undoes(findings)]).toEqual([BLAMED, 'likely', false]);
    expect(evidence?.at(-1)).toMatch(/image "corp\/api:7" → "corp\/api:8"/);
    expect(findings[1]?.summary).not.toContain('since image changed');
  });

  test('explains a refused login by the Secret, and not by the ConfigMap that has the user', async () => {
    const settings = stored('ConfigMap', 'settings', { DB_USER: 'billing', A: 'b' }, [
      write('kubectl', 90, ['DB_USER', 'A']),
    ]);
    const secret = stored('Secret', 'db', { password: 'x' }, [write('vault-sync', 100, ['password'])]);
    const { outline, first } = await diagnoseConfig(
      restarted({ ...ENV_FROM, ...PASSWORD }),
      [settings, secret],
      REFUSED,
    );
    expect(outline).toEqual([
      ...chained('config.changed', 'container.dependency-rejected', 'container.crash', 'rollout.stalled'),
      STALE,
      STALE,
    ]);
    expect([first?.brief, first?.certainty]).toEqual(['fails since password in Secret db changed', 'likely']);
  });

  test.for([
    ['helm', ['Roll back Helm release shop to revision 1']],
    ['kubectl-edit', []],
  ] as const)('is taken back through Helm only if Helm made it: %s', async ([manager, expected]) => {
    const [workload, ...rest] = restarted(ENV_FROM, { changed: { image: 'corp/api:8' } });
    const settings = stored('ConfigMap', 'settings', { POOL_SIZE: '1O' }, [write(manager, 61, ['POOL_SIZE'])]);
    const answers = [
      helmHistory([
        ['superseded', DAY],
        ['deployed', 62],
      ]),
    ];
    const { findings } = await diagnoseConfig([withMeta(workload, INSTALLED), ...rest], [settings], ATOI, { answers });
    const titles = findings.flatMap(({ fixes }) => fixes.map(({ title }) => title));
    expect(titles.filter((title) => title.startsWith('Roll back'))).toEqual(expected);
  });

  test('explains a missing key', async () => {
    const container = { env: [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'settings', key: 'queue' } } }] };
    const state = waiting('CreateContainerConfigError', "couldn't find key queue in ConfigMap prod/settings");
    const { outline, first } = await diagnoseConfig(
      restarted(container, { state }),
      [patched('QUEUE_NAME', 'jobs')],
      '',
    );
    expect(outline).toEqual(chained('config.changed', 'config.missing-key', 'rollout.stalled'));
    expect(first?.summary).toMatch(/by kubectl-patch .* no longer has the key queue/);
  });

  test('explains the Job of a CronJob that used to succeed', async () => {
    const failed = { conditions: [{ type: 'Failed', status: 'True', reason: 'BackoffLimitExceeded' }] };
    const objects = [
      object(
        'CronJob',
        'report',
        { schedule: '0 * * * *' },
        { lastSuccessfulTime: ago(3000), lastScheduleTime: ago(60) },
        born(DAY),
      ),
      object('Job', 'report-1', {}, failed, { ...ownedBy('CronJob', 'report'), ...born(60) }),
      pod(
        'new',
        { state: exited(1) },
        { container: ENV_FROM, meta: { ...ownedBy('Job', 'report-1'), ...born(60) }, status: { phase: 'Failed' } },
      ),
    ];
    const target = { kind: 'CronJob', namespace: NS, name: 'report' };
    const { outline } = await diagnoseConfig(objects, [patched('POOL_SIZE', '1O')], ATOI, { target });
    expect(outline).toEqual(crashing('config.changed').map((line) => line.replace('Deployment/api', 'Job/report-1')));
  });
});

describe('an edit that nothing in the error points at', () => {
  const settings = [patched('FEATURES', 'beta')];

  test('is likely when it is all that changed', async () => {
    const { outline, first } = await diagnoseConfig(restarted(ENV_FROM), settings, 'panic: nil map');
    expect([outline, first?.certainty]).toEqual([BLAMED, 'likely']);
  });

  test('is not put down to the keys that a manager has left', async () => {
    const applied = stored('ConfigMap', 'settings', { A: '1', B: '2' }, [write('kubectl', 100, ['A', 'B'])]);
    const { outline, first } = await diagnoseConfig(restarted(ENV_FROM), [applied], "KeyError: 'QUEUE_URL'");
    expect(outline).toEqual(BLAMED);
    expect(first?.fixes.map(({ title, command }) => command ?? title)).toEqual([
      'Put back the earlier data in ConfigMap settings',
    ]);
  });

  test('is only mentioned beside a new image', async () => {
    const objects = restarted(ENV_FROM, { changed: { image: 'corp/api:8' } });
    const { outline, first, findings } = await diagnoseConfig(objects, settings, 'panic: nil map');
    expect([outline, undoes(findings)]).toEqual([CLEARED, true]);
    expect(first?.toSettle).toMatch(/^The template and ConfigMap settings changed together/);
  });

  test.for([
    ['ENVIRONMENT', 'prod-eu', '{"level":"fatal","env":"prod-eu","msg":"migration 42 is dirty"}'],
    ['APP_VERSION', '8.0.1', '{"level":"fatal","version":"8.0.1","msg":"migration 42 is dirty"}'],
    ['APP_VERSION', '8.0.1', 'level=fatal app_version=8.0.1 msg="migration 42 is dirty"'],
  ] as const)('is not quoted by a label of the log: %s %s %s', async ([key, value, log]) => {
    const objects = restarted(ENV_FROM, { changed: { image: 'corp/api:8' } });
    expect((await diagnoseConfig(objects, [patched(key, value)], log)).outline).toEqual(CLEARED);
    expect((await diagnoseConfig(restarted(ENV_FROM), [patched(key, value)], log)).first?.certainty).toBe('likely');
  });

  test('is not blamed hours later', async () => {
    const log = 'panic: migration 42 is dirty';
    const spec = { volumes: [{ name: 'tls', secret: { secretName: 'tls' } }] };
    const objects = restarted({ volumeMounts: [{ name: 'tls', mountPath: '/tls' }] }, { spec });
    const renewed = stored('Secret', 'tls', { 'tls.crt': 'x' }, [write('cert-manager', 19_800, ['tls.crt'])]);
    expect((await diagnoseConfig(objects, [renewed], log)).outline).toEqual(stalling('container.crash'));
    expect((await diagnoseConfig(restarted(ENV_FROM), [patched('A', 'beta', 19_800)], log)).outline).toEqual(CLEARED);
  });

  test.for([
    ['DB_PASSWORD', 'Zq7xw9Lm2p', 'Zq7xw9Lm2p'],
    ['DB_PASSWORD', 'hunter2', 'hunter2'],
    ['notes.txt', 'one\nZq7xw9Lm2p\n', 'Zq7xw9Lm2p'],
  ] as const)('may be a password that the log prints, which is masked: %s %j', async ([key, value, secret]) => {
    const log = `panic: cannot decode "${secret}"`;
    const { findings, read, world } = await diagnoseConfig(restarted(ENV_FROM), [patched(key, value)], log);
    expect(JSON.stringify([findings, world.observations.answers])).not.toContain(secret);
    expect(JSON.stringify(findings)).toContain('cannot decode');
    expect(read[0]?.objects[0]?.quoted).toEqual([]);
  });

  test('is cleared by a variable of the template that the error quotes', async () => {
    const objects = restarted(ENV_FROM, { changed: { env: [{ name: 'POOL_SIZE', value: '1O' }] } });
    const { outline, evidence } = await diagnoseConfig(objects, settings, ATOI);
    expect([outline, evidence?.at(-1)]).toEqual([CLEARED, expect.stringMatching(/points at POOL_SIZE instead$/)]);
  });

  test('is not why a server refuses or is down', async () => {
    for (const [cause, log] of [
      ['container.dependency-rejected', REFUSED],
      ['container.dependency-unreachable', 'FATAL dial tcp 192.0.2.77:5432: connect: connection refused'],
    ] as const) {
      const { outline } = await diagnoseConfig(restarted(ENV_FROM), settings, log);
      expect(outline).toEqual([...crashing(cause), STALE]);
    }
  });
});

describe('no edit is blamed', () => {
  const alone = (age: number, more: object = {}) => [
    aged(deployment(), DAY),
    aged(replicaSet(2, 0, ENV_FROM), DAY),
    pod('new', crashLooping(exited(1)), { container: ENV_FROM, meta: born(age), status: notReadyFor(5), ...more }),
  ];
  const backOff = (about: object, first: number, at: number) => ({
    ...event(about, 'BackOff', 'Back-off restarting failed container main', { container: 'main', at }),
    firstTimestamp: ago(first),
  });
  const outlineOf = async (objects: object[], settings: object = patched('POOL_SIZE', '1O'), options = {}) =>
    (await diagnoseConfig(objects, [settings], ATOI, options)).outline;
  const CRASH = stalling('container.crash');

  test('unlike one that a lone pod meets when it is replaced or restarts', async () => {
    expect(await outlineOf(alone(60))).toEqual(crashing('config.changed'));
    const objects = alone(DAY);
    expect(await outlineOf([...objects, backOff(objects[2], 40, 5)])).toEqual(crashing('config.changed'));
  });

  test('for a failure that is older', async () => {
    const objects = alone(600);
    expect(await outlineOf([...objects, backOff(objects[2], 580, 5)])).toEqual(CRASH);
    const lost = { kind: 'Pod', metadata: { name: 'api-r2-lost', uid: 'lost' } };
    expect(await outlineOf([...alone(60), backOff(lost, 900, 110)])).toEqual(CRASH);
    expect(await outlineOf(alone(600), undefined, { denied: ['Event'] })).toEqual(CRASH);
  });

  test('for a workload that never ran', async () => {
    expect(await outlineOf(alone(60).map((each) => aged(each, 60)))).toEqual(CRASH);
  });

  test('once a pod has started well with it', async () => {
    const fine = pod('fine', running(90), { container: ENV_FROM, meta: born(90) });
    expect(await outlineOf([...alone(60), fine])).toEqual(CRASH);
    const objects = alone(3000);
    expect(await outlineOf([...objects, backOff(objects[2], 40, 5)], patched('POOL_SIZE', '1O', 3100))).toEqual(CRASH);
  });

  test('for a write of labels, or without managedFields', async () => {
    const labelled = stored('ConfigMap', 'settings', { POOL_SIZE: '1O' }, [write('kubectl-label', 100, [], ['team'])]);
    expect(await outlineOf(restarted(ENV_FROM), labelled)).toEqual(CRASH);
    expect(await outlineOf(restarted(ENV_FROM), { ...labelled, metadata: { name: 'settings' } })).toEqual(CRASH);
  });

  test('for a key that the container does not take', async () => {
    const container = { env: [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'settings', key: 'REGION' } } }] };
    expect(await outlineOf(restarted(container))).toEqual(CRASH);
  });

  test('for a ConfigMap that the rollout brought', async () => {
    const objects = restarted(ENV_FROM, { changed: { envFrom: [{ configMapRef: { name: 'settings-8f2' } }] } });
    expect(await outlineOf(objects, stored('ConfigMap', 'settings-8f2', { POOL_SIZE: '1O' }, [], 61))).toEqual(CRASH);
  });

  test('for an image that cannot be pulled', async () => {
    const state = waiting('ErrImagePull', 'failed to pull image "corp/api:8": corp/api:8: not found');
    const objects = restarted(ENV_FROM, { changed: { image: 'corp/api:8' }, state });
    expect((await diagnoseConfig(objects, [patched('POOL_SIZE', '1O')], '')).outline).toEqual(
      stalling('image.not-found'),
    );
  });
});

describe('while a cluster is watched', () => {
  async function afterEdit(before: Record<string, string>, after: Record<string, string>, log: string) {
    const history = new ConfigHistory(() => NOW - 90_000);
    const ref = { kind: 'ConfigMap', namespace: NS, name: 'settings' } as const;
    await readConfig(ref, [], serverOf([stored('ConfigMap', 'settings', before, [])], history), new Redactor());
    const edited = stored('ConfigMap', 'settings', after, [write('helm', 100, Object.keys(after), ['chart'])]);
    return diagnoseConfig(restarted(ENV_FROM), [edited], log, { history });
  }

  test('the difference by key is shown, and the earlier value offered', async () => {
    const { first, world } = await afterEdit({ POOL_SIZE: '10', A: 'b', GONE: 'x' }, { POOL_SIZE: '1O', A: 'b' }, ATOI);
    expect(first?.certainty).toBe('confirmed');
    expect(first?.fixes[0]?.command?.slice(-5)).toEqual([
      'patch',
      'configmap/settings',
      '--type=merge',
      '-p',
      '{"data":{"POOL_SIZE":"10"}}',
    ]);
    expect(configChangesViews(world, API, [])).toMatchObject([
      {
        items: [
          { label: 'GONE', before: 'x', after: undefined },
          { label: 'POOL_SIZE', before: '10', after: '1O' },
        ],
      },
    ]);
  });

  test.for([
    ['password: >-\n  WORD', 2],
    ['"app" "WORD"', 1],
    ['user app on >WORD ~* +@all', 1],
  ] as const)('of a file only the line numbers are shown: %j', async ([file, line]) => {
    const data = (word: string) => ({ conf: file.replace('WORD', word) });
    const { findings, read, evidence } = await afterEdit(
      data('oldsummer2024'),
      data('newwinter2025'),
      'panic: nil map',
    );
    expect(JSON.stringify([findings, read])).not.toMatch(/summer|winter/);
    expect(evidence?.[0]).toContain(`conf "(old line ${line})" → "(new line ${line})"`);
  });

  test('only a changed line of a file counts as quoted', async () => {
    const certaintyAfter = async (before: string) =>
      (await afterEdit({ conf: before }, { conf: 'pool: 1O\nmode: b' }, ATOI)).first?.certainty;
    expect(await certaintyAfter('pool: 10\nmode: b')).toBe('confirmed');
    expect(await certaintyAfter('pool: 1O\nmode: a')).toBe('likely');
  });

  test('a write that changed no value is no edit', async () => {
    expect((await afterEdit({ POOL: '1O' }, { POOL: '1O' }, ATOI)).outline).toEqual(stalling('container.crash'));
  });

  test('secrets in values are masked, and never offered', async () => {
    const data = (word: string) => ({
      apiToken: `tok${word}`,
      'app.yaml': `db:\n  password: ${word}\n  pool: ${word.length}\n`,
      url: `postgres://till:${word}@db/till`,
      'notes.txt': `one\n${word}\n`,
      'credentials.json': `{\n"a": "plain${word.length}word"\n}`,
    });
    const { findings, read, first } = await afterEdit(data('Xk29fQ7wLp'), data('Zr84mN1cVb5'), 'panic: nil map');
    expect(JSON.stringify([findings, read])).not.toMatch(/Xk29|Zr84|plain1\dword/);
    expect(read[0]?.objects[0]?.history?.changes).toHaveLength(5);
    expect(first?.fixes[0]?.command).toBeUndefined();
  });
});

describe('a Secret', () => {
  const ref = { kind: 'Secret', namespace: NS, name: 'db' } as const;
  const secret = stored('Secret', 'db', { password: 'aHVudGVyMg==' }, []);

  test('leaves only its times, managers and key names', async () => {
    const annotated = { ...secret, metadata: { ...secret.metadata, annotations: { copy: 'aHVudGVyMg==' } } };
    const at = NOW - 2 * DAY * 1000;
    expect(await readConfig(ref, [], serverOf([annotated]), new Redactor())).toEqual({
      name: 'db',
      createdAt: at,
      keys: ['password'],
      writes: [{ at, manager: 'kubectl-create', keys: ['password'] }],
      quoted: [],
    });
  });

  test('is refused when a server sends it whole', async () => {
    const api = { ...serverOf([]), json: async () => ({ kind: 'SecretList', items: [secret] }) };
    await expect(readConfig(ref, [], api, new Redactor())).rejects.toThrow('does not give metadata alone');
  });
});
