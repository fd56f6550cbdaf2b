// Carries out one call of a tool, for the MCP server and for the editor alike. Nothing here can write to a cluster.
import { LoginHost } from '../../cluster/auth/host';
import { resolveEndpoint, type ClusterChoice } from '../../cluster/auth/kubeconfig';
import { explainText } from '../../core/engine/explain';
import { kindSpelled } from '../../core/kinds/index';
import { isProblem } from '../../core/model/finding';
import { InputError, messageOf } from '../../core/model/input-error';
import { isReadOnly } from '../../core/model/read-only';
import { maskShapes } from '../../core/redact/shapes';
import { areAllClean } from '../../core/report/probe';
import { checkText, checkVerdict, explanationText, reportText } from '../../core/report/text';
import { clipped, listed } from '../../core/util/format';
import type { World } from '../../core/world/world';
import type { ToolAnswer, ToolCall, ToolReach } from '../../protocol/agent';
import { checkOnce } from '../check/check';
import { diagnose, type DiagnoseRequest } from '../diagnose';
import { explainFiles } from '../explain';
import { probe } from '../stream-probe/probe';
import { parseNamespace, parseProbeSeconds, parseSince, parseTarget } from '../values';
import { framed, type Answer } from './answer';
import { logsAnswer } from './logs';
import { reportAnswer } from './report';
import { inputOf, type ToolInput } from './tools';
import { WorkingFolders } from './working-folder';

/** MCP clients give up on a call after a minute. */
const PROBE_DURATION = '20s';
/** The name in a report of manifests that were given as text. */
const TEXT_FILE = '(text)';

export type Reach = ToolReach & Omit<ClusterChoice, 'context'> & { namespace?: string };

interface Call {
  input: ToolInput;
  reach: Reach;
  logins: LoginHost;
  signal: AbortSignal;
}

const RUN: Record<string, (call: Call) => Promise<Answer>> = {
  diagnose: diagnoseTool,
  logs: (call) => {
    const { container, filter } = call.input;
    return logsAnswer({ ...diagnoseRequest(call), container, filter }, call.logins, call.signal);
  },
  explain: explainTool,
  check: checkTool,
  probe: probeTool,
};

export async function callTool(
  { tool, input }: ToolCall,
  reach: Reach,
  signal = new AbortController().signal,
  // Each call logs in afresh by default, so that one after a failed login can succeed.
  logins = new LoginHost(),
): Promise<ToolAnswer> {
  try {
    const call = { input: inputOf(tool, input), reach, logins, signal };
    const answer = await RUN[tool]?.(call);
    if (!answer) throw new Error(`${tool} is declared, and has no code`);
    return { text: framed(answer), isError: false };
  } catch (error) {
    const lead = error instanceof InputError ? 'The call was refused.' : 'The call failed.';
    return { text: framed({ lead, data: clipped(maskShapes(messageOf(error)), 1000) }), isError: true };
  }
}

async function diagnoseTool(call: Call): Promise<Answer> {
  const request = diagnoseRequest(call);
  const { world, scope, report, unread } = await diagnose(request, {}, call.logins);
  const isFault = report.findings.some(isProblem);
  const { notes = [], ...answer } = reportAnswer(scope.sinceMs ? report : { ...report, timeline: undefined }, {
    print: (part) => withContext(world, reportText(world, scope, part)),
    calm: 'No problem found in what was checked.',
    narrower: 'Call diagnose with a target and its namespace.',
    isIncomplete: !!unread,
  });
  return {
    ...answer,
    notes: [
      ...(request.recording ? ['This is of the recording that is open, and not of a cluster as it is now.'] : []),
      ...notes,
      ...(scope.sinceMs ? [] : [`Left out: ${isFault ? 'the timeline' : 'faults that have ended'}; pass since.`]),
    ],
  };
}

async function explainTool({ input, reach }: Call): Promise<Answer> {
  const { path, text } = pathOrText(input);
  const { world, report, advice, unreadable, unread } = path
    ? await explainFiles([await new WorkingFolders(reach.folders).find(path)])
    : explainText(text);
  if (unreadable && !report.findings.some(isProblem)) throw new InputError(unreadable);
  return reportAnswer(report, {
    print: (part) => (world.isExcerpt ? explanationText(world, part, advice) : reportText(world, {}, part)),
    calm: 'No known fault in it. That does not mean that all is well.',
    narrower: 'Call explain on the part that is about one.',
    isIncomplete: !!unread,
  });
}

async function checkTool(call: Call): Promise<Answer> {
  const { input, reach, logins } = call;
  const { path, text } = pathOrText(input);
  const paths = [path ? await new WorkingFolders(reach.folders).findManifests(path) : TEXT_FILE];
  const cluster = clusterOf(call);
  const { readOnly = [], isTrusted } = reach;
  const { world, report, unread } = await checkOnce(
    {
      ...cluster,
      paths,
      unsaved: { ...reach.unsaved, [TEXT_FILE]: text },
      isTrusted,
      isReadOnly: readOnly.length > 0 && isReadOnly(resolveEndpoint(cluster, logins).context, readOnly),
    },
    logins,
  );
  const verdict = report.checked ? `${checkVerdict(report)}\n` : '';
  return reportAnswer(report, {
    print: (part) => verdict + checkText(world, { ...part, checked: undefined }),
    calm: 'No problem found in what could be checked before it runs.',
    narrower: 'Call check on one file.',
    isIncomplete: !!unread,
  });
}

async function probeTool(call: Call): Promise<Answer> {
  const durationSeconds = parseProbeSeconds('duration', call.input.duration ?? PROBE_DURATION);
  const diagnosis = await probe({ ...clusterOf(call), durationSeconds }, call.signal, () => {}, call.logins);
  const { world, findings } = diagnosis;
  const { notes = [], ...answer } = reportAnswer(diagnosis.report({}), {
    print: (part) => reportText(world, {}, part),
    calm: `No fault in watches of up to ${durationSeconds} s.`,
    narrower: 'The command watchglass probe prints them all.',
    isIncomplete: !areAllClean(world.observations.probes, findings),
  });
  const longer = `Left out: timeouts over ${durationSeconds} s. Pass duration: 65s finds most proxies', and 16m a cloud load balancer's.`;
  return { ...answer, notes: [...notes, ...(call.input.duration ? [] : [longer])] };
}

function diagnoseRequest(call: Call): DiagnoseRequest {
  const { input, reach } = call;
  const named = input.target ? parseTarget(input.target.trim().split(/\s+/)) : undefined;
  const kind = named && kindSpelled(named.kind);
  const target = kind?.kind === 'Namespace' ? undefined : named;
  const asked = named && !target ? named.name : input.namespace;
  const allNamespaces = asked === '*';
  if (allNamespaces && target && kind?.namespaced !== false)
    throw new InputError('A target needs its namespace, not *');
  const namespace = allNamespaces ? undefined : parseNamespace(asked);
  const request = { target, namespace, allNamespaces, sinceMs: parseSince('since', input.since) };
  if (reach.recording && !input.context) return { ...request, recording: reach.recording };
  const cluster = clusterOf({ ...call, input: { ...input, namespace } });
  // A node's pods are in every namespace.
  return {
    ...cluster,
    ...request,
    ...(!allNamespaces && kind?.namespaced !== false && { namespace: cluster.namespace }),
  };
}

/** A call may name a context that the user has offered, and nothing else of the connection. */
function clusterOf({ input, reach, logins }: Call): ClusterChoice & { namespace?: string } {
  const { contexts = [{ name: input.context }], kubeconfig, overrides } = reach;
  const choiceOf = (context?: string): ClusterChoice => ({ kubeconfig, overrides, context });
  const nameOf = ({ name }: { name?: string }): string => name ?? resolveEndpoint(choiceOf(), logins).context;
  const chosen = contexts.find((each) => !input.context || nameOf(each) === input.context);
  if (contexts.length === 0) throw new InputError('No cluster is open. The user can choose a context in the sidebar');
  if (!chosen) throw new InputError(`The user has offered only context ${listed(contexts.map(nameOf))}`);
  return {
    ...choiceOf(chosen.name),
    namespace: parseNamespace(input.namespace) ?? chosen.namespace ?? reach.namespace,
  };
}

function pathOrText({ path, text }: ToolInput): { path?: string; text: string } {
  if (!path === !text) throw new InputError('Give either path or text');
  return { path, text: text ?? '' };
}

function withContext({ observations: { context } }: World, text: string): string {
  return context ? `Context ${context}\n${text}` : text;
}
