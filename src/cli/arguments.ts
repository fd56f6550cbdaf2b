import { parseArgs } from 'node:util';
import type { DiagnoseRequest } from '../app/diagnose';
import { WORKLOAD_KINDS } from '../core/model/facts';
import { InputError, messageOf } from '../core/model/input-error';
import { kindSpelled } from '../core/model/kinds';

export const USAGE = `Says why a Kubernetes rollout is stuck or a pod is failing. It only reads.

Usage:
  watchglass diagnose [KIND/NAME] [-n NAMESPACE | -A] [--recording FILE] [--save FILE]

Options:
  -n, --namespace NAME   the context's namespace by default
  -A, --all-namespaces
      --recording FILE   diagnose a saved recording, with no cluster
      --save FILE        also save a recording; gzipped if FILE ends in .gz
      --kubeconfig FILE
      --context NAME
      --json             print the report as JSON
  -h, --help
      --version

Examples:
  watchglass diagnose deploy/web -n shop
  watchglass diagnose -A --save incident.json.gz

Exit codes: 0 nothing wrong; 1 an error or a warning was found; 2 wrong usage or unreadable input.`;

const OPTIONS = {
  namespace: { type: 'string', short: 'n' },
  'all-namespaces': { type: 'boolean', short: 'A' },
  recording: { type: 'string' },
  save: { type: 'string' },
  kubeconfig: { type: 'string' },
  context: { type: 'string' },
  json: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

const TARGET_KINDS: readonly string[] = [...WORKLOAD_KINDS, 'ReplicaSet', 'Pod'];

export type Invocation =
  { command: 'help' | 'version' } | { command: 'diagnose'; request: DiagnoseRequest; json: boolean };

export function parseInvocation(args: string[]): Invocation {
  const { values, positionals } = parseOptions(args);
  const [command, ...operands] = positionals;
  if (values.help || command === 'help') return { command: 'help' };
  if (values.version) return { command: 'version' };
  if (command !== 'diagnose') {
    throw new InputError(`${command ? `Unknown command "${command}"` : 'No command given'}; try watchglass --help`);
  }
  const { recording, save, kubeconfig, context, 'all-namespaces': allNamespaces } = values;
  // kubectl takes -n=shop too.
  const namespace = values.namespace?.replace(/^=/, '');
  const target = parseTarget(operands);
  const empty = Object.entries(values).find(([, value]) => value === '');
  if (empty) throw new InputError(`--${empty[0]} needs a value`);
  if (namespace !== undefined && !/^[a-z\d]([a-z\d-]*[a-z\d])?$/.test(namespace)) {
    throw new InputError(`"${namespace}" is not a namespace name`);
  }
  if (allNamespaces && namespace) throw new InputError('Give -n or -A, not both');
  if (allNamespaces && target) throw new InputError('A name needs its namespace: give -n in place of -A');
  return {
    command,
    json: values.json ?? false,
    request: { target, namespace, allNamespaces, recording, save, kubeconfig, context },
  };
}

function parseOptions(
  args: string[],
): ReturnType<typeof parseArgs<{ options: typeof OPTIONS; allowPositionals: true }>> {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw new InputError(`${messageOf(error).split(/\.\s/)[0]}; try watchglass --help`);
  }
}

/** `deploy/web`, or `deploy web`. */
function parseTarget(operands: readonly string[]): DiagnoseRequest['target'] {
  if (operands.length === 0) return undefined;
  const [spelling = '', name, ...extra] = operands.join('/').split('/');
  if (!name || extra.length > 0)
    throw new InputError(`Expected one KIND/NAME, such as deploy/web, not "${operands.join(' ')}"`);
  const kind = kindSpelled(spelling)?.kind;
  if (!kind || !TARGET_KINDS.includes(kind)) {
    throw new InputError(`Cannot diagnose kind "${spelling}"; it takes ${TARGET_KINDS.join(', ').toLowerCase()}`);
  }
  return { kind, name };
}
