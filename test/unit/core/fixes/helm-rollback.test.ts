import { describe, expect, test } from 'vitest';
import { restoreConfig } from '../../../../src/core/fixes/config';
import { application, helmRelease, kustomization } from '../../../harness/rules/delivery';
import { API, brokenRollout, history, INSTALLED, madeAgo, upAndRunning, withMeta } from '../../../harness/rules/helm';
import * as k from '../../../harness/rules/world';

const fixesOf = (objects: any[], more: object = {}) => k.diagnose(objects, more).first.fixes;
const commandOf = (ages: number[], ...rows: Parameters<typeof history>) =>
  fixesOf(brokenRollout(ages), { answers: [history(...rows)] })[0].command?.join(' ');
const rollback = (revision: number) => `helm rollback shop ${revision} -n prod --kube-context ctx`;

describe('the revision to go back to', () => {
  test('is the one before a broken upgrade that Helm calls deployed', () => {
    expect(
      commandOf(
        [9000, 100],
        [
          ['superseded', 9000],
          ['deployed', 100],
        ],
      ),
    ).toBe(rollback(1));
  });

  test('is before each of several broken upgrades', () => {
    expect(
      commandOf(
        [9000, 300, 100],
        [
          ['superseded', 9000],
          ['superseded', 300],
          ['deployed', 100],
        ],
      ),
    ).toBe(rollback(1));
  });

  test('keeps later revisions that left this workload alone', () => {
    expect(
      commandOf(
        [9000, 100],
        [
          ['superseded', 9000],
          ['superseded', 5000],
          ['deployed', 100],
        ],
      ),
    ).toBe(rollback(2));
  });

  test('is before the broken upgrade, when another has followed that left this workload alone', () => {
    expect(
      commandOf(
        [9000, 100],
        [
          ['superseded', 9000],
          ['superseded', 100],
          ['deployed', 50],
        ],
      ),
    ).toBe(rollback(1));
  });

  test.for(['failed', 'pending-upgrade', 'superseded'] as const)(
    'is not one that never was deployed, now %s',
    (status) => {
      expect(
        commandOf(
          [9000, 100],
          [
            ['superseded', 9000, 100],
            [status, 5000, 4000],
            ['deployed', 100],
          ],
        ),
      ).toBe(rollback(1));
    },
  );

  test('goes by its pods for a template that was rolled out again', () => {
    const [workload, old, again, ...pods] = brokenRollout([9000, 100]);
    const annotations = { ...again.metadata.annotations, 'deployment.kubernetes.io/revision-history': '1' };
    const objects = [workload, old, madeAgo(withMeta(again, { annotations }), 8000), ...pods];
    const answers = [
      history([
        ['superseded', 9000],
        ['superseded', 8000],
        ['superseded', 7000],
        ['deployed', 100],
      ]),
    ];
    expect(fixesOf(objects, { answers })[0].command?.join(' ')).toBe(rollback(3));
  });

  test('is before each of several broken edits of a ConfigMap, of which only the last is dated', () => {
    const answers = [
      history([
        ['superseded', 9000],
        ['superseded', 300],
        ['deployed', 100],
      ]),
    ];
    const { world } = k.diagnose(brokenRollout([9000, 300, 100]), { answers }).diagnosis;
    const edit = { object: { ...API, kind: 'ConfigMap' }, manager: 'helm', at: k.NOW - 100_000 } as const;
    expect(restoreConfig(world, API, edit, ['SIZE'], 1)[0].title).toBe('Roll back Helm release shop to revision 1');
  });

  test('is said to be untried if no pod has started under it', () => {
    const answers = [
      history([
        ['superseded', 9000],
        ['superseded', 5000],
        ['deployed', 100],
      ]),
    ];
    expect(fixesOf(brokenRollout([9000, 100]), { answers })[0].detail).toContain('started since revision 1');
  });

  test('is none once Helm has pruned it', () => {
    const answers = [
      history(
        [
          ['superseded', 90],
          ['deployed', 80],
        ],
        { first: 11 },
      ),
    ];
    const [first] = fixesOf(brokenRollout([9000, 100]), { answers });
    expect([first.command, first.detail]).toEqual([undefined, expect.stringContaining('no finished revision')]);
  });
});

test.for([[9000], [105]])('a change by hand, after an install %i s ago, is undone by kubectl', ([age]) => {
  expect(commandOf([age, 100], [['deployed', age]])).toContain('rollout undo deployment/api');
});

test('the command names the kubeconfig that the user named', () => {
  const answers = [
    history([
      ['superseded', 9000],
      ['deployed', 100],
    ]),
  ];
  const [{ command }] = fixesOf(brokenRollout([9000, 100]), { answers, kubeconfig: '/home/jo/my config' });
  expect(command?.slice(-2)).toEqual(['--kubeconfig', '/home/jo/my config']);
});

describe('where Secrets may not be listed', () => {
  const unanswered = [{ topic: 'helm-revisions/prod', why: 'Could not list them' }];

  test('no revision is guessed, and no undo leaves a ConfigMap behind', () => {
    const objects = brokenRollout([9000, 100], INSTALLED, { envFrom: [{ configMapRef: { name: 'api' } }] });
    const { first, gaps } = k.diagnose(objects, { unanswered });
    expect(gaps).toEqual(['Could not list them']);
    expect(first.fixes[0].settings).toBe('helm history shop -n prod --kube-context ctx');
    expect(first.fixes.filter(({ command }) => command)).toEqual([]);
  });

  test('an undo comes second if the pod reads no config', () => {
    expect(fixesOf(brokenRollout([9000, 100]), { unanswered })[1].title).toBe('Roll back to revision 1');
  });

  test('that is a gap only where Helm shows', () => {
    const gaps = (objects: any[]) => k.diagnose(objects, { unanswered }).diagnosis.report({ namespace: k.NS }).gaps;
    expect([gaps(upAndRunning()), gaps(k.settled())]).toEqual([['Could not list them'], []]);
  });
});

test('a healthy release is read for a diagnosis, and not for rows or the whole cluster', () => {
  const { diagnosis } = k.diagnose(upAndRunning());
  const asked = [
    diagnosis.needs({ target: API }),
    diagnosis.needs({ namespace: k.NS }),
    diagnosis.needs({}),
    diagnosis.needs({ namespace: k.NS }, true),
  ];
  expect(asked.map((needs) => needs.some(({ type }) => type === 'helm-revisions'))).toEqual([true, true, false, false]);
});

describe('what is synced points at its source', () => {
  const [before, now] = ['a1b2c3d', 'e4f5a6b'].map((start) => start.padEnd(40, '0'));
  const flux = (group: string) => ({
    ...INSTALLED,
    labels: { [`${group}.toolkit.fluxcd.io/name`]: 'shop', [`${group}.toolkit.fluxcd.io/namespace`]: k.NS },
  });
  const argo = { annotations: { 'argocd.argoproj.io/tracking-id': 'shop:apps/Deployment:prod/api' } };
  const applied = (revision: string) => ({ lastReconciledStatus: 'ReconciliationSucceeded', metadata: { revision } });
  const chart = (chartVersion: string, status: string) => ({ chartName: 'shop', chartVersion, status });

  test.for<[string, object, object[], string]>([
    [
      'Argo CD',
      argo,
      [
        application(
          'shop',
          { source: { repoURL: 'https://jo:hunter2@git.example/shop' } },
          { history: [{ revision: before }, { revision: now }] },
          { namespace: 'argocd' },
        ),
      ],
      'Revert its source from e4f5a6b to a1b2c3d',
    ],
    ['Argo CD, unread', argo, [], 'Revert the change in its source'],
    [
      'a Kustomization',
      flux('kustomize'),
      [
        kustomization(
          'shop',
          {},
          {
            lastAppliedRevision: `main@sha1:${now}`,
            history: [now, before].map((each) => applied(`main@sha1:${each}`)),
          },
        ),
      ],
      'Revert its source from main@e4f5a6b to main@a1b2c3d',
    ],
    [
      'a Kustomization with no history',
      flux('kustomize'),
      [kustomization('shop', {}, { lastAppliedRevision: `main@sha1:${now}` })],
      'Revert the change in its source, which is at main@e4f5a6b',
    ],
    [
      'a HelmRelease',
      flux('helm'),
      [
        helmRelease(
          'shop',
          {},
          { history: [chart('2.0.0', 'deployed'), chart('1.9.1', 'failed'), chart('1.9.0', 'superseded')] },
        ),
      ],
      'Revert its source from 2.0.0 to 1.9.0',
    ],
    [
      'a HelmRelease’s values',
      flux('helm'),
      [helmRelease('shop', {}, { history: [chart('2.0.0', 'deployed'), chart('2.0.0', 'superseded')] })],
      'Revert the last change to the values of Flux HelmRelease shop',
    ],
  ])('%s', ([, meta, others, title]) => {
    const answers = [
      history([
        ['superseded', 9000],
        ['deployed', 100],
      ]),
    ];
    const fixes = fixesOf([...brokenRollout([9000, 100], meta), ...others], { answers });
    expect([fixes[0].title, fixes.filter(({ command }) => command)]).toEqual([title, []]);
    expect(JSON.stringify(fixes)).not.toContain('hunter2');
  });
});
