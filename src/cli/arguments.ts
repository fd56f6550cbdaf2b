import { parseArgs } from 'node:util';
import type { CheckOptions } from '../app/check/check';
import type { DiagnoseRequest } from '../app/diagnose';
import type { StatusRequest } from '../app/rollout-status';
import type { ProbeRequest } from '../app/stream-probe/probe';
import type { OneTraceRequest } from '../app/trace/one-trace';
import { kindSpelled } from '../core/kinds/index';
import { InputError, messageOf } from '../core/model/input-error';
import { PROBE_SECONDS } from '../core/model/stream';
import type { Format } from './format';
import { COMMANDS, programName, type Command } from './usage';
import { parseDuration, parseNamespace, parseSince, parseTarget } from './values';

const OPTIONS = {
  namespace: { type: 'string', short: 'n' },
  'all-namespaces': { type: 'boolean', short: 'A' },
  recording: { type: 'string' },
  save: { type: 'string' },
  since: { type: 'string' },
  duration: { type: 'string' },
  compare: { type: 'string' },
  timeout: { type: 'string' },
  watch: { type: 'string' },
  revision: { type: 'string' },
  from: { type: 'string' },
  image: { type: 'string' },
  yes: { type: 'boolean' },
  kubeconfig: { type: 'string' },
  context: { type: 'string' },
  json: { type: 'boolean' },
  markdown: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

type Parsed = ReturnType<typeof parseArgs<{ options: typeof OPTIONS; allowPositionals: true }>>;
type Values = Parsed['values'];

const COMMON_FLAGS = ['namespace', 'kubeconfig', 'context', 'json', 'markdown'];
const OWN_FLAGS: Record<Command, string[]> = {
  diagnose: ['all-namespaces', 'recording', 'save', 'since'],
  explain: [],
  check: [],
  probe: ['duration', 'compare', 'save'],
  trace: ['from', 'image', 'yes'],
  'rollout status': ['timeout', 'watch', 'revision'],
};

const AWAITED_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet'];

export type Invocation =
  | { command: 'help'; topic?: Command }
  | { command: 'version' }
  | { command: 'diagnose'; request: DiagnoseRequest; format: Format }
  | { command: 'explain'; files: string[]; format: Format }
  | { command: 'check'; request: Omit<CheckOptions, 'isTrusted'>; format: Format }
  | { command: 'probe'; request: ProbeRequest; format: Format }
  | { command: 'trace'; request: OneTraceRequest; format: Format; isAgreed: boolean }
  | { command: 'rollout status'; request: StatusRequest; format: Format };

export function parseInvocation(args: string[]): Invocation {
  const { values, positionals } = parseOptions(args);
  const wantsHelp = positionals[0] === 'help';
  const given = positionals.slice(wantsHelp ? 1 : 0);
  const operands = given.splice(given[0] === 'rollout' ? 2 : 1);
  const named = given.join(' ');
  const command = COMMANDS.find((each) => each === named);
  if (values.help || wantsHelp) return { command: 'help', topic: command };
  if (values.version || named === 'version') return { command: 'version' };
  if (!command) throw wrongUsage(named ? `Unknown command "${named}"` : 'No command given');
  for (const [flag, value] of Object.entries(values)) {
    if (![...COMMON_FLAGS, ...OWN_FLAGS[command]].includes(flag))
      throw new InputError(`${command} does not take --${flag}`);
    if (value === '') throw new InputError(`--${flag} needs a value`);
  }
  const { kubeconfig, context, json, markdown } = values;
  if (json && markdown) throw new InputError('Give --json or --markdown, not both');
  const format = json ? 'json' : markdown ? 'markdown' : 'text';
  const common = { kubeconfig, context, namespace: parseNamespace(values.namespace) };
  switch (command) {
    case 'diagnose':
      return {
        command,
        format,
        request: { ...common, ...diagnoseRequest(values, operands), sinceMs: parseSince(values.since) },
      };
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

function parseOptions(args: string[]): Parsed {
  // kubectl's switches take an optional value, which Node's parser has no form for.
  const spelledOut = args.map((arg) =>
    arg.replace(/^(?:-w|--watch)(?:=(.*))?$/, (_, value = 'true') => `--watch=${String(value)}`),
  );
  try {
    return parseArgs({ args: spelledOut, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw wrongUsage(messageOf(error).replace(/\.\s[^]*/, ''));
  }
}

function wrongUsage(what: string): InputError {
  return new InputError(`${what}; try ${programName()} --help`);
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
  const { least, usual, most } = PROBE_SECONDS;
  const durationSeconds = duration === undefined ? usual : Math.ceil(parseDuration('duration', duration) / 1000);
  if (durationSeconds < least || durationSeconds > most)
    throw new InputError(`--duration must be from ${least}s to ${most / 60}m`);
  return { durationSeconds, compare, save };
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

function statusRequest({ timeout = '0', watch = 'true', revision = '0' }: Values, operands: string[]): StatusRequest {
  const { kind: spelling, name } = parseTarget(operands);
  const kind = kindSpelled(spelling)?.kind;
  if (!kind || !AWAITED_KINDS.includes(kind))
    throw new InputError(`Cannot wait for kind "${spelling}"; it takes ${AWAITED_KINDS.join(', ').toLowerCase()}`);
  if (!/^(?:true|false|1|0)$/i.test(watch)) throw new InputError(`--watch takes true or false, not "${watch}"`);
  if (!/^\d+$/.test(revision)) throw new InputError(`--revision takes a number, not "${revision}"`);
  return {
    target: { kind, name },
    timeoutMs: parseDuration('timeout', timeout),
    watch: /true|1/i.test(watch),
    revision: Number(revision),
  };
}
