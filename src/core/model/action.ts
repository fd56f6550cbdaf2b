import type { Resources, Taint } from './facts';
import type { ObjectRef } from './ref';

export type PatchType = 'strategic' | 'merge' | 'json';

/** One RBAC rule. A `resource` that starts with a slash is a path, such as `/metrics`. */
export interface Grant {
  verbs: readonly string[];
  /** With its subresource. */
  resource: string;
  group: string;
  /** Of the one object that it covers. */
  name?: string;
}

/** One change to a cluster. Both its kubectl command and its requests are made from this, so they cannot differ. */
export type Action = {
  target: ObjectRef;
  /** More objects of the target's kind and namespace. Only `patch` and `delete` take them. */
  alike?: readonly string[];
} & (
  | { type: 'patch'; patchType: PatchType; patch: object }
  | { type: 'annotate'; annotations: Readonly<Record<string, string>> }
  /** The user may edit `amounts`. */
  | { type: 'setResources'; container: string; field: 'limits' | 'requests'; amounts: Resources }
  | { type: 'setQuota'; amounts: Resources }
  | { type: 'setEnv'; container: string; name: string; value: string }
  | { type: 'scale'; replicas: number }
  | { type: 'resume' }
  | { type: 'restart'; at: number }
  | { type: 'uncordon' }
  | { type: 'untaint'; taints: readonly Taint[] }
  /** `keptIn` is the ReplicaSet or ControllerRevision that has the template. */
  | { type: 'rollBack'; revision: number; keptIn: ObjectRef }
  /** The target is a release, which is no object. Helm itself carries this out, if `latest` is still the newest. */
  | {
      type: 'helmRollback';
      revision: number;
      latest: { number: number; status: string; createdAt: number };
      /** Workloads that get another template by it. */
      replaces: readonly ObjectRef[];
    }
  /** With a `uid`, only that very object. */
  | { type: 'delete'; force?: boolean; uid?: string }
  | { type: 'createAccount' }
  /** The target is a Role or a ClusterRole. */
  | { type: 'createRole'; grant: Grant }
  | { type: 'createBinding'; role: ObjectRef; account: ObjectRef }
  /** Makes a Service with the target's name and selector. */
  | { type: 'expose'; port: number; targetPort: number }
);

/** What the user can ask for without a finding. */
export type OwnAction = { target: ObjectRef } & (
  { type: 'restart' } | { type: 'deletePod' } | { type: 'scale'; replicas: number }
);

export type HelmRollback = Extract<Action, { type: 'helmRollback' }>;

export function targetsOf({ target, alike = [] }: Action): ObjectRef[] {
  return [target, ...alike.map((name) => ({ ...target, name }))];
}

export interface DiffLine {
  type: 'same' | 'added' | 'removed' | 'path';
  text: string;
}

/** What else writes an object, and would take a change back. */
export interface Manager {
  /** A sentence. */
  warning: string;
  object: ObjectRef;
}
