// A prompt line says whose output follows.
import { definitionOf, kindSpelled } from '../kinds/index';
import type { ObjectRef } from '../model/ref';
import { capitalized } from '../util/format';

const VERBS =
  'get|describe|logs?|events|rollout|exec|port-forward|attach|cp|top|apply|create|delete|edit|patch|run|wait|scale|version|cluster-info|api-resources|api-versions|auth|config|proxy|debug|drain|status|login|rsh|adm|set|expose|label|annotate';
const KUBECTL = String.raw`(?:(?:microk8s[ .]|k3s |k0s |minikube |[\w./-]{0,80}/)?(?:kubectl(?:\.exe)?|oc)(?: --)?|kc?)`;
const KNOWN = String.raw`(?:(?:sudo(?: -E)?|time|watch|timeout \d+s?|[A-Z_]{1,40}=\S{0,200}) +){0,4}(?:${KUBECTL} +(?:-\S|(?:${VERBS})(?: |$))|curl +(?:-|["']?http|\S+/)|helm +(?:-|install|upgrade|list|ls|status|uninstall|init|version)|kubeadm +(?:init|join|upgrade)|journalctl\b|(?:docker|crictl) +(?:logs|ps)|terraform +(?:apply|plan|destroy))`;
const PROMPTED = new RegExp(
  String.raw`^\s{0,12}(?:(?:\$|\[?[\w.-]{1,40}@[\w.-]{1,100}(?:[: ][^$#]{0,120})?[$#]|PS [A-Z]:[^>]{0,200}>) +(?=[A-Za-z./])|(?:[^$#%>❯λ»]{0,120}[$#%>❯λ»] {0,4}|[➜→] [^$#]{0,120}? |\+{1,3} |Run |\d{1,2}\. )?(?=${KNOWN}))`,
);
/** kubectl -v=9 prints each request as curl, and zsh's `time` repeats the command. */
const ECHOED = /^\s*curl (?:-k )?-v -X[A-Z]| cpu [\d:.]{1,12} total$/;
const INVOCATION = new RegExp(String.raw`(?:^| )${KUBECTL} +([^|;&<>#]*)([|]?)`);
const TAKES_VALUE =
  /^(?:-[nclovsL]|--(?:namespace|container|selector|output|context|kubeconfig|config|tail|since|since-time|sort-by|field-selector|server|token|user|cluster|as|request-timeout|timeout|for|v))$/;
/** In `cluster-info dump`, before each container's log. */
export const DUMP_LOG_START = /^==== START logs for container (\S+) of pod ([^/\s]+)\/(\S+) ====/;
const MAX_COMMAND_LENGTH = 4000;

/** What a kubectl or oc command asked for. */
export interface Request {
  verb: string;
  kind?: string;
  /** The one type that it asks for, as typed, whether or not that is a known kind. */
  resource?: string;
  /** The paths of `-o custom-columns`, or none where a file or a template gives them. Absent for kubectl's own formats. */
  customPaths?: string[];
  /** The one object that it names. */
  target?: ObjectRef;
  namespace?: string;
  container?: string;
  /** It names no object, selects none and is piped through nothing. */
  isUnfiltered: boolean;
  allNamespaces: boolean;
}

/** Any command can follow the prompt that was last seen; only a known one can follow an unsure prompt. */
export function commandIn(text: string, lastPrompt = ''): string | undefined {
  if (ECHOED.test(text)) return undefined;
  const prompt =
    PROMPTED.exec(text)?.[0] ?? (lastPrompt.trim() && text.startsWith(lastPrompt) ? lastPrompt : undefined);
  return prompt === undefined ? undefined : text.slice(prompt.length, prompt.length + MAX_COMMAND_LENGTH);
}

/** The command that would print the log which follows this line of a dump. */
export function dumpedLogIn(text: string): string | undefined {
  const [start, container, namespace, pod] = DUMP_LOG_START.exec(text) ?? [];
  return start && `kubectl logs -n ${namespace} ${pod} -c ${container}`;
}

export function requestOf(command: string): Request | undefined {
  const [, args, pipe] = INVOCATION.exec(command) ?? [];
  if (args === undefined) return undefined;
  const { flags, words } = argumentsOf(args);
  const [verb = '', ...operands] = words;
  const isLog = verb === 'logs' || verb === 'log';
  const [first = '', second, third] = verb === 'rollout' ? operands.slice(1) : operands;
  const [spelling = '', name] = first.includes('/') ? first.split('/') : isLog ? ['pod', first] : [first, second];
  const kind = kindNamed(spelling);
  const namespace = nameOrNothing(flags.get('-n') ?? flags.get('--namespace'));
  return {
    verb: isLog ? 'logs' : verb,
    kind,
    resource: spelling !== 'all' && /^[a-z][\w.-]*$/i.test(spelling) ? spelling : undefined,
    customPaths: customPathsOf(flags.get('-o') ?? flags.get('--output') ?? ''),
    // "kubectl logs shows no error" is a sentence.
    target: kind && name && nameOrNothing(name) && !third ? { kind, namespace, name } : undefined,
    namespace,
    container: nameOrNothing(flags.get('-c') ?? flags.get('--container') ?? (isLog ? second : undefined)),
    isUnfiltered: !name && !pipe && !['-l', '--selector', '--field-selector'].some((flag) => flags.has(flag)),
    allNamespaces: flags.has('-A') || flags.has('--all-namespaces'),
  };
}

export function kindNamed(spelling: string): string | undefined {
  // Until 1.16, kubectl printed workloads in this group.
  return kindSpelled(spelling.replace(/\.extensions$/, ''))?.kind;
}

/** A guess at the kind that `widgets.example.io` spells, for one that no file defines. */
export function kindInSpelling(spelling: string): string {
  const [name = ''] = spelling.split('.');
  const kind = capitalized(name.replace(/ies$/, 'y').replace(/(?<=ss|x|ch)es$|(?<![sui])s$/, ''));
  return definitionOf(kind) ? `${kind}${spelling.slice(name.length)}` : kind;
}

function customPathsOf(format: string): string[] | undefined {
  if (!/^(?:custom-columns|jsonpath|go-template|template)/.test(format)) return undefined;
  const columns = /^custom-columns=(.*)/.exec(format)?.[1]?.split(',') ?? [];
  return columns.map((column) => column.slice(column.indexOf(':') + 1).replace(/^\{|\}$/g, ''));
}

function argumentsOf(args: string): { flags: Map<string, string>; words: string[] } {
  const flags = new Map<string, string>();
  const words: string[] = [];
  const queue = args.replace(/["'`]/g, '').split(/\s+/).filter(Boolean);
  for (let word = queue.shift(); word && word !== '--'; word = queue.shift()) {
    const [, flag, value] = /^(--[\w-]+|-[a-zA-Z])=?(.*)/.exec(word) ?? [];
    if (!flag) words.push(word);
    else flags.set(flag, value || (TAKES_VALUE.test(flag) ? (queue.shift() ?? '') : ''));
  }
  return { flags, words };
}

/** `$POD` and `<name>` stand for a name that the text does not give. */
function nameOrNothing(word: string | undefined): string | undefined {
  return word && /^[a-z\d][a-z\d.-]*$/.test(word) ? word : undefined;
}
