import { targetsOf, type Action, type Grant, type PatchType } from '../model/action';
import type { Fix } from '../model/finding';
import { UNNAMED } from '../model/names';
import { slashName } from '../model/ref';
import { shellLine } from '../model/shell';

/** Which cluster a command is for. */
export interface Place {
  context?: string;
  kubeconfig?: string;
  flags?: readonly string[];
  isText?: boolean;
}

/** A masked secret would be written back as its mask, and a terminal obeys control characters. */
const UNFIT = /^$|\[redacted(?:-\d+)?\]|[\p{Cc}\u2028-\u202e\u2066-\u2069]/u;

const HELM_FLAGS: Partial<Record<string, string>> = {
  '--context': '--kube-context',
  '--server': '--kube-apiserver',
  '--certificate-authority': '--kube-ca-file',
  '--insecure-skip-tls-verify': '--kube-insecure-skip-tls-verify',
  '--tls-server-name': '--kube-tls-server-name',
  '--token': '--kube-token',
  '--as': '--kube-as-user',
  '--as-group': '--kube-as-group',
};

/** kubectl's flags for that cluster and user. */
export function placeFlags({ context, kubeconfig, flags }: Place): string[] {
  return [...(flags ?? flagsOf({ '--context': context })), ...flagsOf({ '--kubeconfig': kubeconfig })];
}

/** A command within a fix's words, for the same cluster and user. */
export function kubectlLine(place: Place, namespace: string | undefined, words: string): string {
  return `${shellLine(['kubectl', ...placeFlags(place), ...(namespace ? ['-n', namespace] : [])])} ${words}`;
}

/** Gives a rule's fix its commands. It keeps its actions only if Watchglass itself may carry them out. */
export function withCommands({ actions, ...fix }: Fix, place: Place): Fix {
  if (!actions?.length || !actions.every((action) => isFit(action, place))) return fix;
  const commands = actions.map((action) => commandOf(action, place));
  // oc rolls back through a subresource that also switches off image triggers.
  const needsOc = commands.some(([program]) => program === 'oc');
  return {
    ...fix,
    ...(commands.length === 1 ? { command: commands[0] } : { commands }),
    ...(place.isText || needsOc ? {} : { actions }),
  };
}

export function commandsOf({ command, commands = [] }: Fix): readonly (readonly string[])[] {
  return command ? [command] : commands;
}

/** Names the context and the namespace, so that a pasted command cannot hit another cluster. */
function commandOf(action: Action, place: Place): string[] {
  const { kind, name, namespace } = action.target;
  if (action.type === 'helmRollback') return helmCommand(wordsOf(action), namespace, place);
  const flags = [...placeFlags(place), ...flagsOf({ '-n': namespace })];
  // kubectl takes no flag before a plugin's name.
  if (action.type === 'rollBack' && kind === 'Rollout')
    return ['kubectl', 'argo', 'rollouts', 'undo', name, `--to-revision=${action.revision}`, ...flags];
  return [action.type === 'rollBack' && kind === 'DeploymentConfig' ? 'oc' : 'kubectl', ...flags, ...wordsOf(action)];
}

/** A line to copy, for a command that changes nothing. */
export function helmLine(words: readonly string[], namespace: string | undefined, place: Place): string | undefined {
  const argv = helmCommand(words, namespace, place);
  const isSafe = !words[1]?.startsWith('-') && argv.every((word) => !UNFIT.test(word) && !word.includes(UNNAMED));
  return isSafe ? shellLine(argv) : undefined;
}

/** A flag that Helm lacks is kept, so that Helm refuses the command and does not run it as another user. */
function helmCommand(words: readonly string[], namespace: string | undefined, place: Place): string[] {
  const flags = placeFlags(place).map((word) => word.replace(/^--[\w-]+/, (flag) => HELM_FLAGS[flag] ?? flag));
  return ['helm', ...words, ...flagsOf({ '-n': namespace }), ...flags];
}

function flagsOf(values: Record<string, string | undefined>): string[] {
  return Object.entries(values).flatMap(([flag, value]) => (value ? [flag, value] : []));
}

function isFit(action: Action, place: Place): boolean {
  return (
    targetsOf(action).every(({ name }) => /^[^-]/.test(name)) &&
    commandOf(action, place).every((word) => !UNFIT.test(word) && !word.includes(UNNAMED))
  );
}

function wordsOf(action: Action): string[] {
  const { target } = action;
  const one = slashName(target);
  const all = [target.kind.toLowerCase(), ...targetsOf(action).map(({ name }) => name)];
  switch (action.type) {
    case 'patch':
      return ['patch', ...(action.alike ? all : [one]), ...patchWords(action.patchType, action.patch)];
    case 'annotate':
      return ['annotate', one, '--overwrite', ...pairs(action.annotations)];
    case 'setResources':
      return ['set', 'resources', one, '-c', action.container, `--${action.field}=${pairs(action.amounts).join()}`];
    case 'setQuota':
      return ['patch', ...all, ...patchWords('merge', { spec: { hard: action.amounts } })];
    case 'setEnv':
      return ['set', 'env', one, '-c', action.container, `${action.name}=${action.value}`];
    case 'scale':
      return ['scale', one, `--replicas=${action.replicas}`];
    case 'resume':
      return ['rollout', 'resume', one];
    case 'restart':
      return ['rollout', 'restart', one];
    case 'uncordon':
      return ['uncordon', target.name];
    case 'untaint':
      return [
        'taint',
        ...all,
        ...action.taints.map(({ key, value, effect }) => `${key}${value ? `=${value}` : ''}${effect && `:${effect}`}-`),
      ];
    case 'rollBack':
      return ['rollout', 'undo', one, `--to-revision=${action.revision}`];
    case 'helmRollback':
      return ['rollback', target.name, `${action.revision}`];
    case 'delete':
      return ['delete', ...all, ...(action.force ? ['--force', '--grace-period=0'] : [])];
    case 'createAccount':
      return ['create', ...all];
    case 'createRole':
      return ['create', ...all, `--verb=${action.grant.verbs.join()}`, ...grantWords(action.grant)];
    case 'createBinding': {
      const { role, account } = action;
      const subject = `--serviceaccount=${account.namespace}:${account.name}`;
      return ['create', ...all, `--${role.kind.toLowerCase()}=${role.name}`, subject];
    }
    case 'expose':
      return ['expose', one, `--port=${action.port}`, `--target-port=${action.targetPort}`];
  }
}

function grantWords({ resource, group, name }: Grant): string[] {
  if (resource.startsWith('/')) return [`--non-resource-url=${resource}`];
  const qualified = group ? resource.replace(/^[^/]*/, (plural) => `${plural}.${group}`) : resource;
  return [`--resource=${qualified}`, ...(name ? [`--resource-name=${name}`] : [])];
}

function patchWords(type: PatchType, patch: object): string[] {
  return [...(type === 'strategic' ? [] : [`--type=${type}`]), '-p', JSON.stringify(patch)];
}

function pairs(values: Readonly<Record<string, string>>): string[] {
  return Object.entries(values).map(([key, value]) => `${key}=${value}`);
}
