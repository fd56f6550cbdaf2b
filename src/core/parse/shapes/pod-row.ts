// A row of `kubectl get pods` tells itself, with or without its header.
import { AGE, given, ipOrNothing, NAME, secondsOf } from '../../kinds/text/values';
import type { JsonObject } from '../../util/json';

const ROW = new RegExp(
  String.raw`^\s{0,12}(?:(?:ADDED|MODIFIED)\s+)?(?:(?<namespace>${NAME})\s+)?(?:pods?/|po/)?(?<name>${NAME})\s+(?:[●Ⓕ]\s+)?(?<ready>\d{1,2})/(?<of>\d{1,2})Δ?\s+(?<status>[A-Z][\w:/]{2,60})Δ?(?:\s+(?<restarts>\d{1,6})(?: \((?<ago>${AGE}) ago\))?|(?<=BackOff|Error|Pull|OOMKilled)\s*$)(?:\s+(?<age>${AGE}))?(?:\s+(?<ip>\S{1,45})(?:\s+(?<node>\S{1,253}))?)?(?:\s|$)`,
);
const EXITED = /^(?:Error|OOMKilled|Completed|StartError|ContainerCannotRun|ExitCode:\d+|Signal:\d+)$/;
const REFUSED =
  /^(?:Evicted|OutOf\w+|NodeAffinity|Shutdown|NodeShutdown|Terminated|UnexpectedAdmissionError|DeadlineExceeded)$/;
/** The last column of a wide row, after NOMINATED NODE. */
const READINESS_GATES = /<none>\s+(\d+)\/(\d+)\s*$/;
const UNEVENTFUL = /^(?:ContainerCreating|PodInitializing|\d+\/\d+)$/;

export interface PodRow {
  name: string;
  namespace?: string;
  ageSeconds?: number;
  raw: JsonObject;
}

export function podRowIn(text: string): PodRow | undefined {
  const parts: Partial<Record<string, string>> | undefined = ROW.exec(text)?.groups;
  if (!parts) return undefined;
  const { name = '', namespace, status = '' } = parts;
  const isInit = status.startsWith('Init:');
  const word = status.replace(/^Init:/, '');
  const restartCount = Number(parts.restarts ?? 0);
  const ready = word === 'Running' && parts.ready === parts.of;
  const container = { name: '', ready, restartCount, ...containerState(word, restartCount) };
  const [, gatesMet, gates] = READINESS_GATES.exec(text) ?? [];
  const isGated = gatesMet !== gates;
  const phase = phaseOf(word, restartCount, isInit);
  const ip = ipOrNothing(parts.ip);
  return {
    name,
    namespace,
    ageSeconds: secondsOf(parts.age),
    raw: {
      metadata: { isTerminating: word === 'Terminating' || undefined },
      spec: {
        nodeName: ip || parts.ip === '<none>' ? given(parts.node) : undefined,
        readinessGates: isGated ? [{ conditionType: '' }] : undefined,
        restartPolicy: word === 'Completed' && restartCount > 1 ? 'Always' : undefined,
        [isInit ? 'initContainers' : 'containers']: [{ name: '' }],
      },
      status: {
        phase,
        reason: REFUSED.test(word) || word === 'NotReady' ? word : undefined,
        podIP: ip,
        conditions: [
          { type: 'Ready', status: ready && !isGated ? 'True' : 'False' },
          ...(word === 'SchedulingGated' ? [{ type: 'PodScheduled', status: 'False', reason: word }] : []),
        ],
        [isInit ? 'initContainerStatuses' : 'containerStatuses']: [container],
      },
    },
  };
}

function phaseOf(word: string, restarts: number, isInit: boolean): string | undefined {
  if (REFUSED.test(word) || word === 'ContainerStatusUnknown') return 'Failed';
  if (word === 'Completed' && restarts < 2) return 'Succeeded';
  if (word === 'Unknown' || word === 'NodeLost' || word === 'Terminating') return undefined;
  return !isInit && (/^(?:Running|NotReady|CrashLoopBackOff)$/.test(word) || EXITED.test(word)) ? 'Running' : 'Pending';
}

/** The column holds the reason of the first container that has one. */
function containerState(word: string, restarts: number): JsonObject {
  if (word === 'Running') return { state: { running: {} } };
  if (word === 'CrashLoopBackOff') return { state: { waiting: { reason: word } }, lastState: { terminated: {} } };
  if (EXITED.test(word)) {
    const exitCode = word === 'Completed' ? 0 : Number(/^ExitCode:(\d+)/.exec(word)?.[1]) || undefined;
    return { state: { terminated: { reason: word, exitCode } } };
  }
  if (UNEVENTFUL.test(word)) return { state: { waiting: { reason: 'ContainerCreating' } } };
  if (!/Err|BackOff|Invalid/.test(word)) return {};
  return { state: { waiting: { reason: word, message: word } }, lastState: restarts > 0 ? { terminated: {} } : {} };
}
