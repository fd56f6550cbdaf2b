import type { Lab } from './lab/lab';

const subjects = (user: string) => [{ kind: 'User', name: user, apiGroup: 'rbac.authorization.k8s.io' }];

/** A kubeconfig for a user who may read these resources, in one namespace or (with `everywhere`) in all. */
export async function reader(
  lab: Lab,
  options: {
    user: string;
    namespace: string;
    resources: string[];
    verbs?: string[];
    everywhere?: boolean;
    server?: string;
    context?: string;
  },
): Promise<string> {
  const { user, namespace, resources, verbs = ['get', 'list', 'watch'], everywhere, server, context } = options;
  const kind = everywhere ? 'ClusterRole' : 'Role';
  const common = {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    metadata: { name: user, ...(everywhere ? {} : { namespace }) },
  };
  await lab.apply(
    { ...common, kind, rules: [{ apiGroups: ['*'], resources, verbs }] },
    {
      ...common,
      kind: `${kind}Binding`,
      subjects: subjects(user),
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind, name: user },
    },
  );
  return lab.userKubeconfig({ user, namespace, server, context });
}
