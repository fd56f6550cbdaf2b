import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { explain, testWordings } from '../../harness/rules/text';
import { crashLooping, diagnose, exited, logOf, pod, stuck } from '../../harness/rules/world';

const ROBOT = 'system:serviceaccount:shop:robot';
const denied = (verb: string, resource: string, group = '', where = 'in the namespace "shop"', user = ROBOT) =>
  `${resource} is forbidden: User "${user}" cannot ${verb} resource "${resource}" in API group "${group}" ${where}`;

testWordings('error api.forbidden', {
  kubectl: `Error from server (Forbidden): ${denied('list', 'pods')}`,
  'Kubernetes 1.11':
    'Error: deployments.apps is forbidden: User "ann" cannot list deployments.apps in the namespace "shop"',
  OpenShift: 'Error from server: User "ann" cannot list pods in project "shop"',
  Python: `kubernetes.client.rest.ApiException: (403)\nHTTP response body: ${JSON.stringify({ message: denied('watch', 'pods') })}`,
  '.NET': `k8s.Autorest.HttpOperationException: Operation returned an invalid status code 'Forbidden'`,
  kubelet:
    'error: unable to upgrade connection: Forbidden (user=kubernetes, verb=create, resource=nodes, subresource=proxy)',
  escalation:
    'Error: roles.rbac.authorization.k8s.io "x" is forbidden: user "ann" (groups=["dev"]) is attempting to grant RBAC permissions not currently held:',
});

test('grants exactly what was denied', () => {
  const { findings } = explain(
    denied('list', 'deployments', 'apps'),
    denied('watch', 'deployments', 'apps'),
    `nodes "n1" is forbidden: User "${ROBOT}" cannot get resource "nodes" in API group "" at the cluster scope`,
  );
  expect(findings.map(({ summary }) => summary)).toEqual([
    `User "${ROBOT}" may not list and watch deployments.apps in shop; get nodes across the cluster.`,
  ]);
  const objects = parseAllDocuments(findings[0]?.fixes[0]?.settings ?? '').map((each) => each.toJS());
  const robot = [{ kind: 'ServiceAccount', name: 'robot', namespace: 'shop' }];
  expect(objects.map(({ kind, metadata, rules, subjects }) => [kind, metadata.namespace, rules ?? subjects])).toEqual([
    ['Role', 'shop', [{ apiGroups: ['apps'], resources: ['deployments'], verbs: ['list', 'watch'] }]],
    ['RoleBinding', 'shop', robot],
    ['ClusterRole', undefined, [{ apiGroups: [''], resources: ['nodes'], resourceNames: ['n1'], verbs: ['get'] }]],
    ['ClusterRoleBinding', undefined, robot],
  ]);
});

test('grants nothing to an anonymous user', () => {
  const { findings } = explain(denied('list', 'pods', '', 'at the cluster scope', 'system:anonymous'));
  expect(findings.flatMap(({ fixes }) => fixes.map(({ title, settings }) => [title, settings]))).toEqual([
    ['Send credentials', undefined],
  ]);
});

test('a denial that a pod dies of explains its crash', () => {
  const answers = [logOf('api-a', `panic: ${denied('list', 'pods')}`)];
  expect(diagnose([...stuck(), pod('api-a', crashLooping(exited(2)))], { answers }).outline).toEqual([
    'error api.forbidden Deployment/api',
    '→ error container.crash Deployment/api',
    '→ → error rollout.stalled Deployment/api',
  ]);
});

test('being denied a pod’s log does not explain its crash', () => {
  const { outline } = explain(
    '$ kubectl get pods',
    'NAME   READY   STATUS             RESTARTS   AGE',
    'web    0/1     CrashLoopBackOff   5          4m',
    '$ kubectl logs web',
    `Error from server (Forbidden): ${denied('get', 'pods/log', '', 'in the namespace "shop"', 'ann')}`,
  );
  expect(outline).toEqual(['error api.forbidden', 'error container.crash Pod/web']);
});
