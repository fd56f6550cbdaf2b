// The safeguards around a write, against a real API server. test/e2e/ shows that the fixes work.
import { join } from 'node:path';
import { afterAll, describe, test, type TestContext } from 'vitest';
import { diagnoseJson } from '../harness/cli';
import { awaitServing, openPanel } from '../harness/fixing';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { deployment, quota } from '../harness/manifests';
import { startRelay } from '../harness/relay';
import { Stage } from '../harness/scenarios/support/stage';
import { reader } from '../harness/users';

const lab = attachLab();
const namespaces: string[] = [];
const RESUME = /^Resume/;
const PASSWORD = 'quince-Harbour-9921';

afterAll(() => Promise.all(namespaces.map((name) => lab.deleteNamespace(name))));

async function staged(name: string) {
  namespaces.push(`fix-${name}`);
  const stage = await Stage.create(lab, `fix-${name}`);
  const target = { kind: 'Deployment', namespace: stage.namespace, name: 'web' };
  const open = ({ onTestFinished }: TestContext, kubeconfig?: string) =>
    openPanel(target, onTestFinished, { type: 'cluster', kubeconfig, namespaces: [stage.namespace] });
  return { stage, target, open, web: () => stage.get('deployment', 'web') };
}

const pausedWeb = (metadata = {}) => ({
  ...deployment('web', { spec: { paused: true } }),
  metadata: { name: 'web', ...metadata },
});

async function paused(name: string, metadata = {}) {
  const parts = await staged(name);
  await parts.stage.apply(pausedWeb(metadata));
  return { ...parts, isPaused: async () => (await parts.web()).spec.paused === true };
}

async function overQuota(name: string) {
  const parts = await staged(name);
  const { stage } = parts;
  await stage.apply(quota('team', { 'requests.memory': '16Mi' }));
  await waitFor('the quota to count', async () => (await stage.get('resourcequota', 'team')).status?.used);
  await stage.apply(deployment('web', { container: { resources: { requests: { memory: '32Mi' } } } }));
  return { ...parts, hard: async () => (await stage.get('resourcequota', 'team')).spec.hard };
}

const diffOf = ({ changes }: any) =>
  changes.flatMap(({ title, lines }: any) => [
    title,
    ...lines
      .filter(({ type }: any) => /added|removed/.test(type))
      .map(({ type, text }: any) => `${type} ${text.trim()}`),
  ]);

describe.concurrent('a fix', () => {
  test('is previewed with its place, its dry run and its command, and cancelling changes nothing', async (context) => {
    const { expect } = context;
    const { open, web } = await paused('cancel');
    const panel = await open(context);
    await waitFor('the controller to settle', async () => (await web()).status.conditions?.length > 1);
    const before = await web();
    const preview = await panel.preview(RESUME);
    expect(preview).toMatchObject({ state: 'ready', context: 'lab', namespaces: ['fix-cancel'], undo: 'all' });
    expect(diffOf(preview)).toEqual(['Change Deployment fix-cancel/web', 'removed paused: true']);
    expect(preview.commands).toEqual(['kubectl --context lab -n fix-cancel rollout resume deployment/web'.split(' ')]);

    panel.explorer.cancelFix();
    await panel.explorer.applyFix(preview.id, []);
    expect(panel.view().preview).toBeUndefined();
    expect(await web()).toEqual(before);
    expect(panel.logged).toEqual([]);
  });

  test('is applied once, logged and undone, and a status update or a note is no conflict', async (context) => {
    const { expect } = context;
    const { stage, open, isPaused } = await paused('undo');
    const panel = await open(context);
    const { id } = await panel.preview(RESUME);
    await stage.kubectl('patch', 'deploy/web', '--subresource=status', '-p', '{"status":{"collisionCount":3}}');
    await stage.kubectl('annotate', 'deploy/web', 'note=seen');
    await Promise.all([panel.explorer.applyFix(id, []), panel.explorer.applyFix(id, [])]);
    expect(await isPaused()).toBe(false);
    expect(panel.logged).toEqual([
      expect.stringMatching(
        /^lab \(\S+\): Resume the rollout: changed Deployment fix-undo\/web\. The same as: kubectl /,
      ),
    ]);

    await panel.explorer.open({ type: 'cluster', namespaces: [stage.namespace] });
    await panel.explorer.namespaces();
    const undo = await panel.preview({ type: 'undo', id });
    expect(diffOf(undo)).toEqual(['Change Deployment fix-undo/web', 'added paused: true']);
    expect(await isPaused()).toBe(false);
    await panel.apply();
    expect(await isPaused()).toBe(true);
    expect(panel.view().repairs).toMatchObject([{ headline: 'Undone', canUndo: false }]);
    expect(panel.logged.at(-1)).toContain('Undo: Resume the rollout: changed');

    await stage.kubectl('rollout', 'resume', 'deploy/web');
    await lab.kubectl(undo.commands[0].slice(1));
    expect(await isPaused()).toBe(true);
  });

  test.for([
    ['changed', (stage: Stage) => stage.kubectl('scale', 'deploy/web', '--replicas=2')],
    ['replaced', (stage: Stage) => stage.kubectl('delete', 'deploy/web').then(() => stage.apply(pausedWeb()))],
  ] as const)('is planned again if the object was %s', async ([how, meddle], context) => {
    const { expect } = context;
    const { stage, open, isPaused, web } = await paused(how);
    const panel = await open(context);
    const first = await panel.preview(RESUME);
    await meddle(stage);
    await waitFor('the controller to catch up', async () => {
      const { metadata, status } = await web();
      return status.observedGeneration === metadata.generation;
    });
    await panel.offered(RESUME);
    const second = await panel.apply();
    expect(second).toMatchObject({ state: 'ready', notice: expect.stringContaining(`was ${how} since the preview`) });
    await panel.explorer.applyFix(first.id, []);
    expect(await isPaused()).toBe(true);
    expect(await panel.apply()).toBeUndefined();
    expect(await isPaused()).toBe(false);
  });

  test('says so when someone else has fixed it meanwhile', async (context) => {
    const { expect } = context;
    const { stage, open } = await paused('fixed');
    const panel = await open(context);
    await panel.preview(RESUME);
    await stage.kubectl('rollout', 'resume', 'deploy/web');
    await panel.until('the warning', ({ preview }) => preview?.warnings.some((each) => /no longer shows/.test(each)));
    expect(await panel.apply()).toMatchObject({
      state: 'refused',
      notice: expect.stringMatching(/Nothing was applied.*no longer on offer/),
    });
  });

  test('takes an edited amount, turns down a wrong one, and is not undone over another’s change', async (context) => {
    const { expect } = context;
    const { stage, open, hard } = await overQuota('amount');
    const panel = await open(context);
    expect((await panel.preview(/^Raise quota/)).amounts).toEqual({ 'requests.memory': '32Mi' });
    for (const [amount, notice] of [
      ['plenty', '"plenty" is no amount of requests.memory'],
      ['512m', 'less than 1Mi'],
    ]) {
      const refused = await panel.edit({ 'requests.memory': amount });
      expect(refused).toMatchObject({ state: 'refused', notice: expect.stringContaining(notice) });
      await panel.apply();
    }
    expect(await hard()).toEqual({ 'requests.memory': '16Mi' });
    const { id, title, commands } = await panel.edit({ 'requests.memory': '1Gi' });
    expect([title, commands[0].at(-1)]).toEqual([
      'Raise quota team to requests.memory=1Gi',
      '{"spec":{"hard":{"requests.memory":"1Gi"}}}',
    ]);
    await panel.apply();
    expect(await hard()).toEqual({ 'requests.memory': '1Gi' });

    await stage.apply(quota('team', { 'requests.memory': '2Gi' }));
    expect(await panel.preview({ type: 'undo', id })).toMatchObject({
      state: 'refused',
      notice: expect.stringContaining('has changed at /spec/hard/requests.memory'),
    });
  });

  test('that creates is undone by deleting that very object', async (context) => {
    const { expect } = context;
    const { stage, open } = await staged('create');
    await stage.apply(deployment('web', { pod: { serviceAccountName: 'runner' } }));
    const panel = await open(context);
    const accounts = async () => (await stage.get('serviceaccounts')).items.map(({ metadata }: any) => metadata.name);
    const { id } = await panel.preview(/^Create/);
    expect(await accounts()).toEqual(['default']);
    await panel.apply();
    expect(await accounts()).toEqual(['default', 'runner']);
    expect(diffOf(await panel.preview({ type: 'undo', id }))).toEqual(['Delete ServiceAccount fix-create/runner']);
    expect(await accounts()).toEqual(['default', 'runner']);
    await panel.apply();
    expect(await accounts()).toEqual(['default']);
  });

  test('names the right that the user lacks, and still gives the command', async (context) => {
    const { expect } = context;
    const { stage, open } = await paused('denied');
    const panel = await open(
      context,
      await reader(lab, { user: 'viewer', namespace: stage.namespace, resources: ['*'] }),
    );
    expect(await panel.preview(RESUME)).toMatchObject({
      state: 'refused',
      notice: 'You may not patch deployments.apps in fix-denied. Someone who may can run the command.',
      commands: [expect.arrayContaining(['resume'])],
    });
  });

  test('passes on an admission policy’s refusal of the dry run', async (context) => {
    const { expect } = context;
    const { stage, open, isPaused } = await paused('policy');
    const common = { apiVersion: 'admissionregistration.k8s.io/v1', metadata: { name: 'freeze' } };
    const rule = { apiGroups: ['apps'], apiVersions: ['v1'], operations: ['UPDATE'], resources: ['deployments'] };
    const namespaceSelector = { matchLabels: { 'kubernetes.io/metadata.name': stage.namespace } };
    const spec = {
      matchConstraints: { resourceRules: [rule], namespaceSelector },
      validations: [{ expression: 'false', message: 'a change freeze is on' }],
    };
    await lab.apply(
      { ...common, kind: 'ValidatingAdmissionPolicy', spec },
      {
        ...common,
        kind: 'ValidatingAdmissionPolicyBinding',
        spec: { policyName: 'freeze', validationActions: ['Deny'] },
      },
    );
    context.onTestFinished(async () => {
      await lab.kubectl(['delete', 'validatingadmissionpolicy,validatingadmissionpolicybinding', 'freeze']);
    });
    const panel = await open(context);
    const { notice } = await waitFor('the policy to hold', async () => {
      const preview = await panel.preview(RESUME);
      return preview.state === 'refused' && preview;
    });
    expect(notice).toMatch(/^The server turned down the dry run: .*a change freeze is on/);
    expect(await isPaused()).toBe(true);
  });

  test('is refused in a read-only context, also if that was set after the preview', async (context) => {
    const { expect } = context;
    const { open, isPaused } = await paused('locked');
    const panel = await open(context);
    const refused = { state: 'refused', notice: expect.stringContaining('The context lab is read-only') };
    expect(await panel.preview(RESUME, ['*'])).toMatchObject({ ...refused, changes: [] });
    expect((await panel.preview(RESUME, ['prod*'])).state).toBe('ready');
    const { id } = panel.view().preview!;
    await panel.explorer.recheckFix(['prod*', 'staging']);
    expect(panel.view().preview).toMatchObject({ id, state: 'ready' });
    await panel.explorer.recheckFix(['lab']);
    expect(panel.view().preview).toMatchObject(refused);
    await panel.explorer.recheckFix([]);
    expect(panel.view().preview).toMatchObject({ state: 'ready', notice: undefined });
    expect(await panel.apply(['L*b'])).toMatchObject(refused);
    expect(await isPaused()).toBe(true);
  });

  test('of a recording leads to no write', async (context) => {
    const { expect } = context;
    const { stage, target, open, isPaused } = await paused('recorded');
    const live = await open(context);
    const { id } = await live.preview(RESUME);
    const file = join(lab.stateDir, 'fix-recorded.json');
    await diagnoseJson('-n', stage.namespace, '--save', file);
    await live.explorer.open({ type: 'recording', file, label: 'lab' });
    await live.explorer.applyFix(id, []);
    expect(await live.explorer.fixesOf(target)).toMatchObject([{ title: 'Resume the rollout', canApply: false }]);
    await expect(live.preview(RESUME)).rejects.toThrow('not a recording');
    expect(await isPaused()).toBe(true);
  });

  test('is not applied, and not called recovered, while the cluster is out of reach', async (context) => {
    const { expect } = context;
    const { stage, open, isPaused } = await paused('lost');
    const relay = await startRelay(lab.server);
    context.onTestFinished(() => relay.close());
    const access = { user: 'editor', namespace: stage.namespace, resources: ['*'], verbs: ['*'], server: relay.url };
    const panel = await open(context, await reader(lab, access));
    const { id } = await panel.preview(RESUME);
    await panel.apply();
    await panel.preview({ type: 'undo', id });
    relay.refuse();
    await panel.reaches('unknown');
    expect(await panel.apply()).toMatchObject({ state: 'refused', notice: expect.stringContaining('does not answer') });
    expect(await isPaused()).toBe(false);
  });

  test('warns of the tool that would revert it', async (context) => {
    const { expect } = context;
    const { open } = await paused('helm', { annotations: { 'meta.helm.sh/release-name': 'shop' } });
    const { managers } = await (await open(context)).preview(RESUME);
    expect(managers).toMatchObject([{ warning: expect.stringMatching(/^Helm release shop owns this Deployment/) }]);
  });

  test('that changes a secret value shows it nowhere, and its undo restores it', async (context) => {
    const { expect } = context;
    const { stage, open, web } = await staged('secret');
    const account = (serviceAccountName: string, password: string) =>
      deployment('web', { env: { DB_PASSWORD: password }, pod: { serviceAccountName } });
    await stage.apply(account('default', PASSWORD));
    await awaitServing(stage);
    await stage.apply(account('absent', `${PASSWORD}-next`));
    const password = async () => (await web()).spec.template.spec.containers[0].env[0].value;
    const panel = await open(context);
    const preview = await panel.preview(/^Roll back/);
    expect(diffOf(preview).filter((line: string) => line.includes('[redacted'))).toHaveLength(2);
    await panel.apply();
    expect(await password()).toBe(PASSWORD);
    expect(await panel.preview({ type: 'undo', id: preview.id })).toMatchObject({ state: 'ready', commands: [] });
    await panel.apply();
    expect(await password()).toBe(`${PASSWORD}-next`);
    expect(panel.sent.join()).not.toContain(PASSWORD);
  });
});
