import * as k from './world';

export function worker(name: string, spec: object = {}, labels: object = {}, conditions: object[] = []) {
  const status = { conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: k.ago(900) }, ...conditions] };
  return { kind: 'Node', metadata: { name, uid: `uid-${name}`, labels, creationTimestamp: k.ago(9000) }, spec, status };
}

/** Pod `a`, refused for these reasons. */
export function pending(reasons: string, spec: object = {}, options: object = {}) {
  const pod = k.unscheduled('a', `0/7 nodes are available: ${reasons}.`, options);
  return { ...pod, spec: { ...pod.spec, ...spec } };
}

/** The first command of a finding, after its context and namespace. */
export function commandOf({ fixes }: any): string {
  return fixes
    .find(({ command }: any) => command)
    .command.join(' ')
    .replace(/^kubectl --context ctx (-n \S+ )?/, '');
}
