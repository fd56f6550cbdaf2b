// What a 403 says was denied, and the least RBAC that allows it.
import type { Grant } from '../../model/action';
import type { ObjectRef } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import { listed } from '../../util/format';

export interface Denial {
  user: string;
  verb: string;
  /** With its subresource, or a path such as `/metrics`. */
  resource: string;
  group: string;
  namespace?: string;
  /** The one object that was asked for. */
  name?: string;
}

export const DENIED = messagePattern(
  /User ["'“]([^"'”]{1,253})["'”] cannot "?(\w{1,20})"? (?:resource ["'“]([^"'”]{1,100})["'”](?: in API group ["'“]([^"'”]{0,100})["'”])?|(?:path|on) ["'“]([^"'”]{1,200})["'”]|(?:all )?(?!resource\b(?!q))([a-z][a-z\d./-]{1,150}))(?: in (?:the namespace|project) ["'“]([^"'”]{1,63})["'”])?/,
);
/** The kubelet asks the API server about its own callers. */
export const DENIED_BY_KUBELET = messagePattern(
  /Forbidden \(user=([^,]{1,253}), verb=(\w{1,20}), resource=(\w{1,40}), subresource(?:\(s\))?=\[?(\w{1,40})/,
);

/** Helm, Argo CD and others join several errors in one line. */
export function denialsIn(text: string): Denial[] {
  return text
    .split(/(?<=[\s;[])(?=[\w.]{1,253} (?:"[^"]{1,253}" )?is forbidden: )/)
    .flatMap((part) => denialIn(part) ?? []);
}

function denialIn(text: string): Denial | undefined {
  const [, caller, action = '', parent, child] = DENIED_BY_KUBELET.exec(text) ?? [];
  if (caller) return { user: caller, verb: action, resource: `${parent}/${child}`, group: '' };
  const [, user, verb = '', resource, group, path, dotted = '', namespace] = DENIED.exec(text) ?? [];
  if (!user) return undefined;
  // Before 1.12: `deployments.apps/scale`.
  const [, plural = '', oldGroup = '', subresource = ''] =
    /^([^./]*)\.?([^/]*)(.*)$/.exec(dotted.replace(/\.$/, '')) ?? [];
  const what = resource ?? path ?? plural + subresource;
  // An object that is yet to be created has no name when the request is authorized.
  const isNameless = verb === 'deletecollection' || (verb === 'create' && !what.includes('/'));
  const name = isNameless ? undefined : /"([^"\s]{1,253})" is forbidden/.exec(text)?.[1];
  return { user, verb, resource: what, group: group ?? oldGroup, namespace, name };
}

/** `list and watch deployments.apps in shop`, for each resource. */
export function denialsInWords(denials: readonly Denial[]): string[] {
  return byRule(denials).map(({ verbs, resource, group, namespace }) => {
    const where = resource.startsWith('/') ? '' : namespace ? ` in ${namespace}` : ' across the cluster';
    return `${listed(verbs)} ${group ? resource.replace(/^[^/]*/, (plural) => `${plural}.${group}`) : resource}${where}`;
  });
}

export function accountOf(user: string): ObjectRef | undefined {
  const [, namespace, name] = /^system:serviceaccount:([^:]+):(.+)$/.exec(user) ?? [];
  return name ? { kind: 'ServiceAccount', name, namespace } : undefined;
}

/** It names one verb on one resource: no wildcard, and nothing that kubectl would split into several. */
export function isExact({ verb, resource, group, name = '', namespace = '' }: Denial): boolean {
  return (
    /^[a-z]+$/.test(verb) &&
    /^(?:[a-z\d-]+(?:\/[a-z\d-]+)?|\/[\w./-]*)$/.test(resource) &&
    /^[a-z\d.-]*$/.test(group + namespace) &&
    /^[\w.:@/-]*$/.test(name)
  );
}

/** Named after what it grants, so that applying a later one does not undo this one. */
export function roleName(user: string, { verbs, resource }: Grant): string {
  const account = accountOf(user);
  return [account?.namespace, account?.name ?? user, verbs[0], resource]
    .filter(Boolean)
    .join('-')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .slice(0, 200);
}

/** A role and a binding for each namespace, which grant one user what was denied and nothing else. */
export function grantOf(user: string, denials: readonly Denial[]): string | undefined {
  const rules = byRule(denials.filter(isExact));
  if (!rules[0]) return undefined;
  const account = accountOf(user);
  const subject = account
    ? `{ kind: ServiceAccount, name: ${quoted(account.name)}, namespace: ${quoted(account.namespace)} }`
    : `{ kind: User, name: ${quoted(user)}, apiGroup: rbac.authorization.k8s.io }`;
  const name = roleName(user, rules[0]);
  return [...new Set(rules.map(({ namespace }) => namespace))]
    .flatMap((namespace) => {
      const kind = namespace ? 'Role' : 'ClusterRole';
      const head = (of: string): string =>
        `apiVersion: rbac.authorization.k8s.io/v1\nkind: ${of}\nmetadata: { name: ${quoted(name)}${namespace ? `, namespace: ${quoted(namespace)}` : ''} }`;
      const own = rules.filter((rule) => rule.namespace === namespace).map(ruleLine);
      return [
        `${head(kind)}\nrules:\n${own.join('\n')}`,
        `${head(`${kind}Binding`)}\nroleRef: { apiGroup: rbac.authorization.k8s.io, kind: ${kind}, name: ${quoted(name)} }\nsubjects:\n  - ${subject}`,
      ];
    })
    .join('\n---\n');
}

export type DeniedRule = Denial & Grant;

export function byRule(denials: readonly Denial[]): DeniedRule[] {
  const rules = new Map<string, DeniedRule>();
  for (const denial of denials) {
    const key = [denial.resource, denial.group, denial.namespace, denial.name].join(' ');
    const verbs = new Set([...(rules.get(key)?.verbs ?? []), denial.verb]);
    rules.set(key, { ...denial, verbs: [...verbs] });
  }
  return [...rules.values()];
}

function ruleLine({ resource, group, name, verbs }: DeniedRule): string {
  const what = resource.startsWith('/')
    ? `nonResourceURLs: [${quoted(resource)}]`
    : `apiGroups: [${quoted(group)}], resources: [${quoted(resource)}]${name ? `, resourceNames: [${quoted(name)}]` : ''}`;
  return `  - { ${what}, verbs: [${verbs.map(quoted).join(', ')}] }`;
}

function quoted(text = ''): string {
  return JSON.stringify(text);
}
