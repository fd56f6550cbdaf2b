import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { check, checkOnce } from '../../src/app/check/check';
import { resolveEndpoint } from '../../src/cluster/auth/kubeconfig';
import { ApiClient } from '../../src/cluster/http/client';
import { outline } from '../harness/cli';
import { configOf, scratchFolder } from '../harness/kubeconfigs';
import { attachLab } from '../harness/lab/lab';
import { checkout } from '../harness/lab/system/paths';
import { run } from '../harness/lab/system/run';
import { programPath } from '../harness/lab/tools/install';
import { helm3 } from '../harness/lab/tools/packages';
import { waitFor } from '../harness/lab/wait';
import { deployment, HTTP_PROBE, job, pod, secret, service, statefulSet } from '../harness/manifests';
import { hook } from '../harness/scenarios/support/helm';
import { Stage } from '../harness/scenarios/support/stage';
import { reader } from '../harness/users';

const lab = attachLab();
const namespace = 'checked';
const { write } = scratchFolder();
const PASSWORD = 'marmalade-Orbit-9052';
const yamlOf = (...objects: object[]) => objects.map((each) => stringify(each)).join('---\n');
const object = (apiVersion: string, kind: string, name: string, more: object = {}) => ({
  apiVersion,
  kind,
  metadata: { name },
  ...more,
});
const fromSecret = (name: string, key: string) => ({
  container: { env: [{ name: 'WORD', valueFrom: { secretKeyRef: { name, key } } }] },
});
const onHost = { pod: { hostPID: true } };

const LIVE = [
  deployment('web', { env: { WORD: 'a' }, container: { readinessProbe: HTTP_PROBE } }),
  service('web', 8080, { ports: [{ name: 'http', port: 80, targetPort: 8080 }] }),
  statefulSet('db', {
    spec: {
      replicas: 0,
      volumeClaimTemplates: [
        {
          metadata: { name: 'data' },
          spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
        },
      ],
    },
  }),
  job('once', { env: { DB_PASSWORD: PASSWORD } }),
  hook('migrate', 'pre-upgrade', 'true'),
  pod('lone'),
  secret('login', { word: PASSWORD }),
  object('v1', 'ConfigMap', 'settings', { data: { a: '1' } }),
];

async function checked(objects: object[], options: { kubeconfig?: string; namespace?: string } = {}) {
  const text = yamlOf(...objects);
  const { report, unread } = await checkOnce({ paths: [write(text)], namespace, isTrusted: true, ...options });
  const lineOf = ({ evidence }: any) => text.split('\n')[evidence[0].origin.line - 1].trim();
  const said = outline(report.findings).map((line, index) => `${line} @ ${lineOf(report.findings[index])}`);
  expect(JSON.stringify(report)).not.toContain(PASSWORD);
  expect(unread).toBeUndefined();
  return { said: said.toSorted(), gaps: report.gaps.join('\n'), findings: report.findings };
}

const cli = (input: string, ...args: string[]) =>
  run(process.execPath, [join(checkout, 'dist/cli.js'), 'check', '-n', namespace, ...args], { input, check: false });

describe.concurrent('a check against a real API server', () => {
  beforeAll(async () => {
    const stage = await Stage.create(lab, namespace);
    await stage.kubectl('label', 'namespace', namespace, 'pod-security.kubernetes.io/enforce=baseline');
    await lab.kubectl(['apply', '-n', namespace, '-f', '-'], { input: yamlOf(...LIVE) });
    await waitFor('Pod Security to know the label', async () => (await checked([pod('p', onHost)])).said.length > 0);
  });
  afterAll(() => lab.deleteNamespace(namespace));

  test('finds nothing in what is applied, nor in updates that kubectl apply would make', async () => {
    expect((await checked(LIVE)).said).toEqual([]);
    const container = { ...fromSecret('login', 'word').container, readinessProbe: { tcpSocket: { port: 8080 } } };
    const { said } = await checked([
      deployment('web', {
        container,
        spec: { strategy: { type: 'Recreate' } },
        pod: { serviceAccountName: 'fresh', priorityClassName: 'checked-high' },
      }),
      service('web', 8080, { ports: [{ name: 'http', port: 81, targetPort: 8080 }] }),
      hook('migrate', 'pre-upgrade', 'echo 2'),
      { ...job('', {}), metadata: { generateName: 'seed-' } },
      object('v1', 'ServiceAccount', 'fresh'),
      object('scheduling.k8s.io/v1', 'PriorityClass', 'checked-high', { value: 1 }),
    ]);
    expect(said).toEqual([]);
  });

  test('names each refusal of the server at its field', async () => {
    const moved = deployment('web');
    moved.spec.selector.matchLabels = moved.spec.template.metadata.labels = { app: 'web', tier: 'front' } as any;
    const { said } = await checked([
      moved,
      job('once', { env: { DB_PASSWORD: PASSWORD, B: '2' } }),
      object('v1', 'ConfigMap', 'settings', { data: { a: PASSWORD }, datta: {} }),
      deployment('typed', {
        container: {
          env: [
            { name: 'A', value: 'a' },
            { name: 'B', value: 5 },
          ],
        },
      }),
      deployment('agent', { pod: { ...onHost.pod, serviceAccountName: 'absent' } }),
      deployment('urgent', { pod: { priorityClassName: 'absent' } }),
      deployment('keyed', fromSecret('login', 'wrod')),
      deployment('locked', fromSecret('logn', 'word')),
      object('batch/v1beta1', 'CronJob', 'old'),
      object('checked.example.org/v1', 'Widget', 'w'),
      { ...service('lost'), metadata: { name: 'lost', namespace: 'checked-absent' } },
    ]);
    expect(said).toEqual([
      'error admission.missing-service-account Deployment/agent @ serviceAccountName: absent',
      'error admission.pod-security Deployment/agent @ hostPID: true',
      'error api.version-removed CronJob/old @ apiVersion: batch/v1beta1',
      'error apply.immutable-field Deployment/web @ selector:',
      'error apply.immutable-field Job/once @ template:',
      'error apply.invalid-manifest ConfigMap/settings @ datta: {}',
      'error apply.invalid-manifest Deployment/typed @ value: 5',
      'error apply.invalid-manifest Deployment/urgent @ priorityClassName: absent',
      'error apply.invalid-manifest Service/lost @ namespace: checked-absent',
      'error apply.missing-crd Widget/w @ apiVersion: checked.example.org/v1',
      'error config.missing-key Deployment/keyed @ key: wrod',
      'error config.missing-secret Deployment/locked @ name: logn',
    ]);
  });

  test('takes a namespace and a kind that the input creates as present, and creates neither', async () => {
    const spec = {
      group: 'checked.example.org',
      scope: 'Namespaced',
      names: { kind: 'Gadget', plural: 'gadgets' },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
    };
    const { said, gaps } = await checked(
      [
        object('v1', 'Namespace', 'checked-new'),
        object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'gadgets.checked.example.org', { spec }),
        object('checked.example.org/v1', 'Gadget', 'g'),
        secret('login', { word: PASSWORD }),
        deployment('api', fromSecret('login', 'word')),
        service('api', 8080, { ports: [{ port: 80_000 }] }),
      ],
      { namespace: 'checked-new' },
    );
    expect(said).toEqual(['error apply.invalid-manifest Service/api @ - port: 80000']);
    expect(gaps).toMatch(/Gadget g: the same input defines that kind/);
    expect(gaps).toMatch(/admission cannot be tried in namespace checked-new/);
    const { stdout } = await lab.kubectl([
      'get',
      'ns/checked-new',
      'crd/gadgets.checked.example.org',
      'deploy/api',
      '-n',
      'default',
      '--ignore-not-found',
    ]);
    expect(stdout).toBe('');
  });

  test('still checks for a user who may only read, and says what it could not try', async () => {
    const resources = ['pods', 'deployments', 'services', 'serviceaccounts'];
    const kubeconfig = await reader(lab, { user: 'checker', namespace, resources });
    const input = [deployment('agent', { ...fromSecret('logn', 'word'), pod: { serviceAccountName: 'absent' } })];
    const { said, gaps } = await waitFor('the role to hold', async () => {
      const result = await checked(input, { kubeconfig });
      return result.said.length > 0 && result;
    });
    expect(said).toEqual(['error admission.missing-service-account Deployment/agent @ serviceAccountName: absent']);
    expect(gaps).toMatch(
      /Deployment agent: you may not create deployments[^]*Could not list secrets in checked: forbidden/,
    );
  });

  test.sequential(
    'sends only dry runs, never a Secret, and to a read-only context nothing',
    async ({ onTestFinished }) => {
      const sent: string[] = [];
      const text = Reflect.get(ApiClient.prototype, 'text');
      ApiClient.prototype.text = function (path, settings) {
        if (settings?.write || /secrets\//.test(path)) sent.push(`${path} ${settings?.write?.body}`);
        return text.call(this, path, settings);
      };
      onTestFinished(() => void (ApiClient.prototype.text = text));
      const paths = [
        write(
          yamlOf(
            secret('login', { word: PASSWORD }),
            deployment('web'),
            deployment('fresh', fromSecret('logn', 'word')),
          ),
        ),
      ];
      const checkAs = (isReadOnly: boolean) =>
        check(new ApiClient(resolveEndpoint({})), { paths, namespace, isTrusted: true, isReadOnly });
      const { report } = await checkAs(true);
      expect([sent, outline(report.findings)]).toEqual([[], ['error config.missing-secret Deployment/fresh']]);
      expect(report.gaps.join()).toMatch(/Deployment web and Deployment fresh: the context is read-only/);
      await checkAs(false);
      expect(sent.map((each) => each.includes('?dryRun=All&'))).toEqual([true, true, true, true]);
      expect(sent.join()).not.toMatch(/marmalade|secrets\//);
    },
  );

  test('renders a chart and a kustomization, marks none of their parts, and runs nothing untrusted', async () => {
    const chart = write('apiVersion: v2\nname: shop\nversion: 1.0.0\n', 'repo/chart/Chart.yaml');
    write('secret: logn\n', 'repo/chart/values.yaml');
    const template = write(
      yamlOf(deployment('charted', fromSecret('NAME', 'word'))).replace('NAME', '{{ .Values.secret }}'),
      'repo/chart/templates/all.yaml',
    );
    write(yamlOf(deployment('based')), 'repo/base/all.yaml');
    write('resources: [all.yaml]\n', 'repo/base/kustomization.yaml');
    const overlay = write(
      'resources: [../base]\npatches: [{ path: parts/patch.yaml }]\n',
      'repo/prod/kustomization.yaml',
    );
    const patch = write(
      object('apps/v1', 'Deployment', 'based', { spec: { template: { spec: { serviceAccountName: 'absent' } } } }),
      'repo/prod/parts/patch.yaml',
    );
    const filesFor = async (path: string, isTrusted = true) =>
      (await checkOnce({ paths: [path], namespace, isTrusted })).report.findings
        .map(({ evidence }: any) => evidence[0].origin.file)
        .toSorted((a, b) => a.localeCompare(b));
    expect(process.env.PATH).toContain(dirname(programPath(helm3, 'helm')));
    expect(await Promise.all([dirname(dirname(chart)), template, patch].map((path) => filesFor(path)))).toEqual([
      [chart, overlay],
      [chart],
      [overlay],
    ]);
    await expect(filesFor(template, false)).rejects.toThrow('helm is run only in a trusted workspace');
  });

  test('guards a pipeline by its exit code', async () => {
    const faulty = `\ufeff${yamlOf(deployment('locked', fromSecret('logn', 'word'))).replaceAll('\n', '\r\n')}`;
    const nowhere = write(configOf({ server: 'https://127.0.0.1:1' }, { token: 'x' }));
    const [clear, found, empty, unreached] = await Promise.all([
      cli(yamlOf(service('web'))),
      cli(faulty, '-', '--json'),
      cli(''),
      cli(faulty, '--kubeconfig', nowhere),
    ]);
    expect([clear.code, found.code, empty.code, unreached.code]).toEqual([0, 1, 2, 1]);
    expect(clear.stdout).toMatch(/^No problem found in 1 object, for context lab and namespace checked/);
    const [{ evidence, fixes }] = JSON.parse(found.stdout).findings;
    const line = faulty.split('\n').findIndex((each) => each.includes('logn')) + 1;
    expect([evidence[0], fixes[0].edit]).toMatchObject([
      { file: 'stdin', line },
      { line, find: 'logn', replace: 'login' },
    ]);
    expect(empty.stderr).toMatch(/Found no Kubernetes object/);
    expect(unreached.stdout).toMatch(/api\.unreachable/);
  });
});
