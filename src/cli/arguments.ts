import type { CheckOptions } from '../app/check/check';
import type { DiagnoseRequest } from '../app/diagnose';
import type { StatusRequest } from '../app/rollout-status/request';
import type { ProbeRequest } from '../app/stream-probe/probe';
import type { OneTraceRequest } from '../app/trace/one-trace';
import { parseNamespace, parseProbeSeconds, parseSince, parseTarget } from '../app/values';
import { kindSpelled } from '../core/kinds/index';
import { InputError } from '../core/model/input-error';
import { CONNECTION_FLAGS, connectionOf } from './connection';
import { parseFlags, type Flag, type Values } from './flags';
import type { Format } from './format';
import type { McpRequest } from './mcp';
import { statusRequest } from './status-arguments';
import { COMMANDS, wrongUsage, type Command } from './usage';

const COMMON_FLAGS: Flag[] = ['namespace', 'kubeconfig', 'context', 'json', 'markdown'];
const OWN_FLAGS: Record<Command, Flag[]> = {
  diagnose: ['all-namespaces', 'recording', 'save', 'since'],
  explain: [],
  check: [],
  probe: ['duration', 'compare', 'save'],
  trace: ['from', 'image', 'yes'],
  mcp: [],
  'rollout status': [
    'filename',
    'recursive',
    'kustomize',
    'selector',
    'timeout',
    'watch',
    'revision',
    'fail-fast',
    'fail-after',
  ],
};

export type Invocation =
  | { command: 'help'; topic?: Command }
  | { command: 'version' }
  | { command: 'mcp'; request: McpRequest }
  | { command: 'diagnose'; request: DiagnoseRequest; format: Format }
  | { command: 'explain'; files: string[]; format: Format }
  | { command: 'check'; request: Omit<CheckOptions, 'isTrusted'>; format: Format }
  | { command: 'probe'; request: ProbeRequest; format: Format }
  | { command: 'trace'; request: OneTraceRequest; format: Format; isAgreed: boolean }
  | { command: 'rollout status'; request: StatusRequest; format: Format };

export function parseInvocation(args: string[]): Invocation {
  const { values, positionals } = parseFlags(args);
  const wantsHelp = positionals[0] === 'help';
  const given = positionals.slice(wantsHelp ? 1 : 0);
  const operands = given.splice(given[0] === 'rollout' ? 2 : 1);
  const named = given.join(' ');
  const command = COMMANDS.find((each) => each === named);
  if (values.help || wantsHelp) return { command: 'help', topic: command };
  // Beside a name it is a slip for --revision, and must not pass for a finished rollout.
  if ((values.version && operands.length === 0 && !values.filename && !values.kustomize) || named === 'version')
    return { command: 'version' };
  if (!command) throw wrongUsage(named ? `Unknown command "${named}"` : 'No command given');
  const taken: string[] = [...COMMON_FLAGS, ...(command === 'explain' ? [] : CONNECTION_FLAGS), ...OWN_FLAGS[command]];
  const foreign = Object.keys(values).find((flag) => !taken.includes(flag));
  if (foreign) throw new InputError(`${command} does not take --${foreign}`);
  const unused = values.recording && CONNECTION_FLAGS.find((flag) => flag in values);
  if (unused) throw new InputError(`A recording is read with no cluster, so it takes no --${unused}`);
  const { json, markdown } = values;
  if (json && markdown) throw new InputError('Give --json or --markdown, not both');
  const format = json ? 'json' : markdown ? 'markdown' : 'text';
  const common = { ...connectionOf(values), namespace: parseNamespace(values.namespace) };
  switch (command) {
    case 'diagnose':
      return {
        command,
        format,
        request: { ...common, ...diagnoseRequest(values, operands), sinceMs: parseSince('--since', values.since) },
      };
    case 'mcp':
      if (operands.length > 0 || format !== 'text') throw wrongUsage('mcp takes only -n and the connection flags');
      return { command, request: common };
    case 'explain':
      return { command, format, files: operands };
    case 'check':
      return { command, format, request: { ...common, paths: operands } };
    case 'probe':
      return { command, format, request: { ...common, ...probeRequest(values, operands) } };
    case 'trace':
      return { command, format, request: { ...common, ...traceRequest(values, operands) }, isAgreed: !!values.yes };
    case 'rollout status':
      return { command, format, request: { ...common, ...statusRequest(values, operands) } };
  }
}

function diagnoseRequest(
  { recording, save, namespace, 'all-namespaces': allNamespaces }: Values,
  operands: string[],
): DiagnoseRequest {
  const target = operands.length > 0 ? parseTarget(operands) : undefined;
  const kind = target && kindSpelled(target.kind);
  if (allNamespaces && namespace) throw new InputError('Give -n or -A, not both');
  if (target && kind?.kind === 'Namespace') {
    if (allNamespaces || (namespace && parseNamespace(namespace) !== target.name))
      throw new InputError(`namespace/${target.name} names the namespace: leave out ${allNamespaces ? '-A' : '-n'}`);
    return { namespace: parseNamespace(target.name), recording, save };
  }
  if (allNamespaces && kind?.namespaced) throw new InputError('A name needs its namespace: give -n in place of -A');
  return { target, allNamespaces, recording, save };
}

function probeRequest({ duration, compare, save }: Values, operands: string[]): ProbeRequest {
  if (operands.length > 0) throw new InputError(`probe takes no name, and was given "${operands.join(' ')}"`);
  return { durationSeconds: parseProbeSeconds('--duration', duration), compare, save };
}

function traceRequest({ from, image }: Values, operands: string[]): OneTraceRequest {
  if (image && !from) throw new InputError('--image is for the pod that --from names');
  const objectIn = (words: string[]): { kind: string; name: string } => {
    const { kind: spelling, name } = parseTarget(words);
    const kind = kindSpelled(spelling);
    if (!kind?.namespaced) throw new InputError(`Cannot trace the kind "${spelling}". A URL starts with http://`);
    return { kind: kind.kind, name };
  };
  const [first = ''] = operands;
  if (!first) throw wrongUsage('trace takes a URL or KIND/NAME');
  const [head = ''] = first.split('/');
  const isUrl = operands.length === 1 && (head === first || (/[.:]/.test(head) && !kindSpelled(head)));
  return { target: isUrl ? first : objectIn(operands), from: from ? objectIn([from]) : undefined, image };
}
