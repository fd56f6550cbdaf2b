import { afterAll, beforeAll, expect, test } from 'vitest';
import { CLUSTER } from '../../src/core/model/ref';
import { watchglass } from '../harness/cli';
import { explore } from '../harness/explorer';
import { attachLab } from '../harness/lab/lab';
import { reader } from '../harness/users';

const lab = attachLab();
const namespace = 'vacant';
const soon = { timeout: 30_000, interval: 200 };
const users: Record<string, string> = {};

beforeAll(async () => {
  await lab.namespace(namespace);
  const everywhere = { namespace, everywhere: true };
  users.member = await reader(lab, { user: 'vacant-member', namespace, resources: ['pods'] });
  users.podReader = await reader(lab, { user: 'vacant-pods', resources: ['pods'], ...everywhere });
  await reader(lab, { user: 'vacant-getter', resources: ['pods'], ...everywhere });
  users.getter = await lab.userKubeconfig({ user: 'vacant-getter', namespace, groups: ['vacant-getters'] });
  await lab.kubectl(['create', 'clusterrole', 'vacant-getters', '--verb=get', '--resource=namespaces']);
  await lab.kubectl([
    'create',
    'clusterrolebinding',
    'vacant-getters',
    '--clusterrole=vacant-getters',
    '--group=vacant-getters',
  ]);
});
afterAll(async () => {
  await lab.kubectl(['delete', 'clusterrole,clusterrolebinding', 'vacant-pods', 'vacant-getter', 'vacant-getters']);
  await lab.deleteNamespace(namespace);
});

test.each([
  ['member', namespace, 0, 'No problem found'],
  ['member', 'vacnat', 1, 'api.forbidden'],
  ['getter', namespace, 0, 'No problem found'],
  ['getter', 'vacnat', 2, 'There is no namespace "vacnat"'],
  ['podReader', 'vacnat', 2, 'Namespace "vacnat" is empty or does not exist'],
])('a %s who may not list namespaces diagnoses %s: exit %i', async (user, name, exit, words) => {
  const { code, stdout, stderr } = await watchglass(['diagnose', '--kubeconfig', users[user], '-n', name]);
  expect([code, stdout + stderr]).toEqual([exit, expect.stringContaining(words)]);
});

test('the editor does not vouch for an empty namespace that it cannot look up', async () => {
  const { rows, panel } = await explore({ type: 'cluster', kubeconfig: users.podReader, namespaces: ['vacnat'] });
  expect(rows()).toContain('vacnat is empty or does not exist, unknown, click to choose namespaces');
  expect(panel(CLUSTER)).toMatchObject({ health: 'unknown', verdict: 'Namespace vacnat is empty or does not exist.' });
});

test('a namespace that is deleted while it is watched says so', async () => {
  await lab.namespace('brief');
  const { rows } = await explore({ type: 'cluster', kubeconfig: lab.kubeconfig, namespaces: ['brief'] });
  expect(rows()).toEqual(['No workloads, idle, click to choose namespaces']);
  await lab.deleteNamespace('brief');
  await expect.poll(rows, soon).toEqual(['brief does not exist, warning, click to choose namespaces']);
});

test('a context whose own namespace does not exist shows no row for it', async () => {
  const kubeconfig = await lab.userKubeconfig({
    user: 'vacant-admin',
    groups: ['system:masters'],
    namespace: 'vacnat',
  });
  const { rows } = await explore({ type: 'cluster', kubeconfig, namespaces: [] });
  expect(rows()).toContain('vacnat does not exist, idle, click to choose namespaces');
});
