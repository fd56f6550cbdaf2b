// Custom kinds with no controller. Whoever creates an object writes its status too, as a stand-in.
import type { Lab } from './lab/lab';
import { waitFor } from './lab/wait';

export interface CustomKind {
  group: string;
  kind: string;
  /** The first is stored. */
  versions?: string[];
  shortNames?: string[];
  scope?: 'Namespaced' | 'Cluster';
}

export const crdName = ({ kind, group }: CustomKind) => `${kind.toLowerCase()}s.${group}`;

function definition(each: CustomKind) {
  const { group, kind, versions = ['v1'], shortNames, scope = 'Namespaced' } = each;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: crdName(each) },
    spec: {
      group,
      scope,
      names: { kind, plural: `${kind.toLowerCase()}s`, shortNames },
      versions: versions.map((name, index) => ({ name, served: true, storage: index === 0, schema })),
    },
  };
}

export async function installKinds(lab: Lab, ...kinds: CustomKind[]) {
  await lab.apply(...kinds.map(definition));
  await waitFor('the definitions to be established', async () => {
    const { items } = await lab.get(['crd']);
    const established = items
      .filter(({ status }: any) =>
        status?.conditions?.some((each: any) => each.type === 'Established' && each.status === 'True'),
      )
      .map(({ metadata }: any) => metadata.name);
    return kinds.every((kind) => established.includes(crdName(kind)));
  });
}

export async function removeKinds(lab: Lab, ...kinds: CustomKind[]) {
  await lab.kubectl(['delete', 'crd', '--ignore-not-found', ...kinds.map(crdName)]);
}

/** Ready, unless it is given the message of a failure. */
export function customObject(
  { group, kind, versions = ['v1'] }: CustomKind,
  name: string,
  failure?: string,
  spec = {},
) {
  const ready = failure ? { status: 'False', reason: 'ReconcileFailed', message: failure } : { status: 'True' };
  const status = { conditions: [{ type: 'Ready', ...ready }] };
  return { apiVersion: `${group}/${versions[0]}`, kind, metadata: { name }, spec, status };
}
