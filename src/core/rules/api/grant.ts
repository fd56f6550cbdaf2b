// The smallest change to a cluster's roles that allows what a pod's own account was denied.
import type { V1LabelSelector, V1PolicyRule } from '@kubernetes/client-node';
import { isUnreadable, lookUp } from '../../analysis/look-up';
import { patched } from '../../fixes/common';
import { policyRule } from '../../fixes/writes';
import {
  CLUSTER_ROLE_BINDINGS,
  CLUSTER_ROLES,
  ROLE_BINDINGS,
  ROLES,
  type BindingFacts,
  type RoleFacts,
} from '../../kinds/rbac-group';
import type { Action } from '../../model/action';
import type { RequestEvidence } from '../../model/detection';
import type { Message } from '../../model/facts';
import type { Fix } from '../../model/finding';
import { RBAC_GROUP } from '../../model/kinds';
import { matchesSelector } from '../../model/label-selector';
import { sameRef, type ObjectRef } from '../../model/ref';
import { fieldsOf, itemsOf, type Wire } from '../../model/wire';
import { scalarsOf, stringOf, stringsOf, type JsonObject } from '../../util/json';
import type { World } from '../../world/world';
import { accountOf, byRule, denialsInWords, isExact, roleName, type Denial, type DeniedRule } from './rbac';

/** A program that lacks more than this lacks its whole role, which its makers supply. */
const MAX_RULES = 5;
/** Given any other resource without a group, kubectl would grant it in whichever group has one of that name. */
const OF_CORE_GROUP =
  /^(?:\/|(?:bindings|componentstatuses|configmaps|endpoints|events|groups|limitranges|namespaces|nodes|persistentvolume(?:claim)?s|pods|podtemplates|replicationcontrollers|resourcequotas|secrets|serviceaccounts|services|users)(?:\/|$))/;

const RISKS: readonly [(denial: Denial) => boolean, string][] = [
  [({ resource }) => resource === 'secrets', 'Secrets hold passwords and other accounts’ tokens.'],
  [
    ({ resource }) => /\/(?:exec|attach|portforward|proxy|ephemeralcontainers)$/.test(resource),
    'This reaches into other containers, and so to all that they may do.',
  ],
  [
    ({ verb, resource }) => verb === 'impersonate' || resource === 'serviceaccounts/token',
    'This lets it act as someone else.',
  ],
  [
    ({ verb, group }) => verb === 'bind' || verb === 'escalate' || (group === RBAC_GROUP && isWrite(verb)),
    'With this it can give itself further permissions.',
  ],
  [
    ({ verb, group }) => group === RBAC_GROUP && /^(?:get|list|watch)$/.test(verb),
    'This shows who holds which permissions.',
  ],
  [
    ({ verb, resource }) =>
      isWrite(verb) && /^(?:pods|deployments|(?:replica|stateful|daemon)sets|(?:cron)?jobs)$/.test(resource),
    'Whoever can write a workload can use every account and Secret of its namespace.',
  ],
];

export function risksOf(denials: readonly Denial[]): string[] {
  const risks = RISKS.flatMap(([applies, words]) => (denials.some(applies) ? words : []));
  return risks.length > 0 ? ['Take care: any program can print a denial.', ...risks] : [];
}

/** The pod that a message comes from, if its spec says that it runs as this user. */
export function podRunningAs(world: World, { subject }: Message, user: string): ObjectRef | undefined {
  const pod = world.pod(subject);
  const runsAs = pod?.serviceAccount && `system:serviceaccount:${pod.ref.namespace}:${pod.serviceAccount}`;
  return runsAs === user ? pod?.ref : undefined;
}

/** A role that is bound to the account by name allows it, so the denial is history. */
export function isAllowedNow(world: World, request: RequestEvidence, pod: ObjectRef, denial: Denial): boolean {
  const account = accountOf(denial.user);
  if (!account || !world.canWrite || !isExact(denial)) return false;
  const roles = new Roles(world, request, pod, account, denial.namespace);
  return roles.bound().some((ref) => rulesOf(roleAt(world, ref)).some((rule) => allows(rule, denial)));
}

/** Nothing while the roles are still being read, since they decide which change it is. */
export function granting(
  world: World,
  request: RequestEvidence,
  pod: ObjectRef,
  denials: readonly Denial[],
): Fix | undefined {
  const account = accountOf(denials[0]?.user ?? '');
  const rules = byRule(denials);
  const isPlain = (denial: Denial): boolean =>
    isExact(denial) && (!!denial.group || OF_CORE_GROUP.test(denial.resource));
  if (!account || rules.length > MAX_RULES || !denials.every(isPlain)) return undefined;
  const changes = [...new Set(rules.map(({ namespace }) => namespace))].map((scope) =>
    new Roles(world, request, pod, account, scope).change(rules.filter(({ namespace }) => namespace === scope)),
  );
  if (changes.some((change) => change.length === 0)) return undefined;
  const actions = changes.flat();
  return {
    title: `Let ServiceAccount ${account.name} ${denialsInWords(denials).join('; ')}`,
    detail: [...new Set(actions.map(inWords))].join(' '),
    actions,
  };
}

function inWords(action: Action): string {
  const { kind, name } = action.target;
  if (action.type === 'patch') return `Adds only that to ${kind} ${name}, which nobody else is bound to.`;
  return action.type === 'createRole'
    ? `Creates ${kind} ${name} with only that.`
    : 'Binds the role to this account alone.';
}

/** The roles and bindings of one namespace, or else of the cluster, as they concern one account. */
class Roles {
  private readonly roles: typeof ROLES;
  private readonly bindings: typeof ROLE_BINDINGS;
  private readonly isKnown: boolean;

  constructor(
    private readonly world: World,
    private readonly request: RequestEvidence,
    private readonly pod: ObjectRef,
    private readonly account: ObjectRef,
    private readonly namespace: string | undefined,
  ) {
    this.roles = namespace ? ROLES : CLUSTER_ROLES;
    this.bindings = namespace ? ROLE_BINDINGS : CLUSTER_ROLE_BINDINGS;
    this.isKnown = [this.roles.kind, this.bindings.kind]
      .map((kind) => lookUp(world, request, pod, kind, namespace))
      .every(Boolean);
  }

  /** Whether or not they exist. */
  bound(): ObjectRef[] {
    return this.world
      .summaries(this.bindings, this.namespace)
      .filter((binding) => subjectsOf(binding).some((subject) => sameRef(subject, this.account)))
      .map(roleOf);
  }

  /** One action where the cluster allows it: kubectl has no one command that makes both a role and its binding. */
  change(rules: readonly DeniedRule[]): Action[] {
    const { world, namespace } = this;
    if (!this.isKnown) {
      const isRefused = [this.roles.kind, this.bindings.kind].some((kind) => isUnreadable(world, kind, namespace));
      return isRefused ? this.created(rules) : [];
    }
    const candidates = this.bound().filter((ref) => ref.kind === this.roles.kind && !isShared(world, ref));
    // A binding in any namespace can name a ClusterRole.
    if (!namespace && candidates.length > 0 && !lookUp(world, this.request, this.pod, 'RoleBinding'))
      return isUnreadable(world, 'RoleBinding') ? this.created(rules) : [];
    const own = candidates.filter((ref) => this.isBoundToNoOther(ref));
    const role = own.map((ref) => roleAt(world, ref)).find(Boolean);
    if (role) return appended(role, rules);
    const [grant, ...others] = rules;
    if (own[0] && grant) return [{ type: 'createRole', target: own[0], grant }, ...this.created(others)];
    return this.created(rules);
  }

  private isBoundToNoOther(role: ObjectRef): boolean {
    return [ROLE_BINDINGS, CLUSTER_ROLE_BINDINGS]
      .flatMap((kind) => this.world.summariesAnywhere(kind))
      .filter((binding) => sameRef(roleOf(binding), role))
      .every((binding) => subjectsOf(binding).every((subject) => sameRef(subject, this.account)));
  }

  /** A role for each rule, since kubectl would give every verb to every resource of one. */
  private created(rules: readonly DeniedRule[]): Action[] {
    const { world, roles, bindings, namespace, account } = this;
    const { kind } = roles;
    const taken = new Set([kind, bindings.kind].flatMap((each) => world.namesOf(each, namespace)));
    // Creating a role that some binding already names would grant it to that binding's subjects.
    for (const each of [ROLE_BINDINGS, bindings])
      for (const binding of world.summariesAnywhere(each)) taken.add(roleOf(binding).name);
    return rules.flatMap((grant): Action[] => {
      const stem = roleName(grant.user, grant);
      let name = stem;
      for (let count = 2; taken.has(name); count++) name = `${stem}-${count}`;
      taken.add(name);
      const fitting = world
        .summaries(roles, namespace)
        .find((role) => !isShared(world, role.ref) && grantsOnly(role, grant));
      const role = fitting?.ref ?? { kind, namespace, name };
      const bind: Action = { type: 'createBinding', target: { kind: bindings.kind, namespace, name }, role, account };
      return fitting ? [bind] : [{ type: 'createRole', target: role, grant }, bind];
    });
  }
}

function appended(role: RoleFacts, rules: readonly DeniedRule[]): Action[] {
  const added = rules.map(policyRule);
  const patch =
    rulesOf(role).length > 0
      ? added.map((value) => ({ op: 'add', path: '/rules/-', value }))
      : [{ op: 'add', path: '/rules', value: added }];
  return patched(role.ref, patch, 'json');
}

/** Kubernetes' own, or one whose rules are gathered from other roles or into them. */
function isShared(world: World, ref: ObjectRef): boolean {
  const { metadata, aggregationRule } = roleAt(world, ref)?.fields ?? {};
  const labels = scalarsOf(fieldsOf(metadata).labels);
  const gathers = (selector: Wire<V1LabelSelector>): boolean => matchesSelector(selector, labels);
  const isGathered = (): boolean =>
    world
      .summaries(CLUSTER_ROLES)
      .some(({ fields }) => itemsOf(fieldsOf(fields.aggregationRule).clusterRoleSelectors).some(gathers));
  return (
    ref.name.startsWith('system:') ||
    'kubernetes.io/bootstrapping' in labels ||
    !!aggregationRule ||
    (ref.kind === 'ClusterRole' && isGathered())
  );
}

function grantsOnly(role: RoleFacts, grant: DeniedRule): boolean {
  const [rule, ...others] = rulesOf(role);
  const text = (each: JsonObject): string =>
    JSON.stringify(
      Object.keys(each)
        .sort()
        .map((key) => [key, stringsOf(each[key]).sort()]),
    );
  return !!rule && others.length === 0 && text(rule) === text(policyRule(grant));
}

function allows(rule: Wire<V1PolicyRule>, { verb, group, resource, name }: Denial): boolean {
  const has = (key: keyof V1PolicyRule, value: string): boolean =>
    stringsOf(rule[key]).some((each) => each === value || each === '*');
  if (resource.startsWith('/')) return has('verbs', verb) && has('nonResourceURLs', resource);
  const names = stringsOf(rule.resourceNames);
  const coversName = names.length === 0 || (name !== undefined && names.includes(name));
  return has('verbs', verb) && has('apiGroups', group) && has('resources', resource) && coversName;
}

function roleAt(world: World, ref: ObjectRef): RoleFacts | undefined {
  return world.summary(ROLES, ref) ?? world.summary(CLUSTER_ROLES, ref);
}

function rulesOf(role: RoleFacts | undefined): Wire<V1PolicyRule>[] {
  return itemsOf(role?.fields.rules);
}

function roleOf({ ref, fields }: BindingFacts): ObjectRef {
  const { kind, name } = fieldsOf(fields.roleRef);
  return {
    kind: stringOf(kind) ?? '',
    name: stringOf(name) ?? '',
    namespace: kind === 'Role' ? ref.namespace : undefined,
  };
}

function subjectsOf({ ref, fields }: BindingFacts): ObjectRef[] {
  return itemsOf(fields.subjects).map(({ kind, name, namespace }) => ({
    kind: stringOf(kind) ?? '',
    name: stringOf(name) ?? '',
    namespace: stringOf(namespace) ?? ref.namespace,
  }));
}

function isWrite(verb: string): boolean {
  return /^(?:create|update|patch)$/.test(verb);
}
