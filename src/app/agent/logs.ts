// The `logs` tool: reads the logs of a target's containers once, and answers with their digest.
import type { LoginHost } from '../../cluster/auth/host';
import { resolveEndpoint } from '../../cluster/auth/kubeconfig';
import { ApiClient } from '../../cluster/http/client';
import { requestLog } from '../../cluster/logs/log-request';
import { isFailure } from '../../core/analysis/failed-runs';
import { runsPods } from '../../core/kinds/index';
import type { LogLine } from '../../core/logs/cursor';
import { isOfStreams, isProblem } from '../../core/model/finding';
import { InputError, messageOf } from '../../core/model/input-error';
import { fullName } from '../../core/model/ref';
import { Redactor } from '../../core/redact/redactor';
import { maskUnaccounted, shownBy, takesSecrets } from '../../core/redact/unaccounted';
import { reportText } from '../../core/report/text';
import { clipped, counted, listed } from '../../core/util/format';
import type { World } from '../../core/world/world';
import { diagnose, type DiagnoseRequest } from '../diagnose';
import { MAX_STREAMS, membersOf, newestRevisionOf, type Member } from '../logs/choice';
import type { Redact } from '../logs/transcript';
import { emptyNotes, exitWords, nameOf, noMembersNote } from '../logs/wording';
import { recordedSource } from '../recorded-source';
import { emptyRecording } from '../snapshot';
import { Assessment } from '../views/assessment';
import { MAX_DATA, type Answer } from './answer';
import { LogDigest, SKIPPED, type Digest } from './log-digest';
import { reportAnswer } from './report';

/** Shared by all runs. */
const MAX_LINES = 60_000;
const READ_WITHIN_MS = 25_000;
const MAX_REMARKS = 4;

export interface LogsRequest extends DiagnoseRequest {
  container?: string;
  filter?: string;
}

/** One run of a container, whose log the node may still have. */
interface Run {
  member: Member;
  previous: boolean;
  /** How it ended, if it failed. */
  failure?: string;
}

export async function logsAnswer(request: LogsRequest, logins: LoginHost, signal: AbortSignal): Promise<Answer> {
  if (!request.target) throw new InputError('A namespace has no log. Name a workload or a pod');
  // The diagnosis teaches it the secrets in the pods' specs.
  const redactor = new Redactor();
  const { world, scope, report } = await diagnose({ ...request, sinceMs: undefined, redactor }, {}, logins);
  const { target: object, namespace } = scope;
  if (!object || !world.covers('Pod', namespace)) {
    const print = (part: typeof report): string => reportText(world, scope, part);
    return reportAnswer(report, { print, calm: '', narrower: 'Call diagnose.', isIncomplete: true });
  }
  const target = { object, container: request.container };
  const source = { ...recordedSource(emptyRecording(scope), ''), observations: () => world.observations };
  const assessment = new Assessment(source);
  const members = membersOf(assessment, target);
  if (members.length === 0) {
    const all = new Set(membersOf(assessment, { object }).map(({ container }) => container.name));
    if (all.size > 0) throw new InputError(`There is no container ${request.container}, only ${listed([...all])}`);
    if (!runsPods(object.kind)) throw new InputError(`${fullName(object)} runs no pods. Name a workload or a pod`);
    return { lead: 'There are no logs.', data: noMembersNote(assessment, target).text };
  }
  const chosen = chosenOf(members);
  const digest = new LogDigest(
    maskerFor(chosen, redactor, world, namespace),
    request.filter,
    newestRevisionOf(members),
  );
  const client = request.recording ? undefined : new ApiClient(resolveEndpoint(request, logins));
  const now = world.now ?? Date.now();
  const runs = chosen.flatMap(runsOf);
  const query = {
    tailLines: Math.floor(MAX_LINES / runs.length),
    ...(request.sinceMs && { sinceTime: new Date(now - request.sinceMs).toISOString() }),
  };
  const reader = { client, world, query, signal: AbortSignal.any([signal, AbortSignal.timeout(READ_WITHIN_MS)]) };
  const reads = await Promise.all(runs.map((run) => read(run, digest.addRun(run.member, run.failure), reader)));
  client?.disconnect();

  const failures = reads.flatMap(({ run, why }) => (why ? `Not read: ${nameOf(run.member)}: ${why}` : []));
  const silent = chosen.filter(
    (member) => !reads.some((each) => each.run.member === member && (each.lines || each.why)),
  );
  const root = report.findings.find((finding) => isProblem(finding) && !isOfStreams(finding));
  const title = `${fullName(object)}, in context ${world.observations.context}`;
  const head = clipped(root ? `${title}: ${root.summary}` : title, 500);
  const empty = [...new Set(emptyNotes(silent, 'No lines from').values())].map(({ text }) => text);
  const remarks = [...failures, ...empty].slice(0, MAX_REMARKS).map((text) => clipped(redactor.text(text), 300));
  const found = digest.finish(MAX_DATA - [head, ...remarks].join('\n').length - 200, now);
  const cause = root ? `Root cause: ${root.cause} (${root.certainty}); diagnose has its fix. ` : '';
  const unread = failures.length > 0 ? ` ${counted(failures.length, 'log')} could not be read.` : '';
  const amount = `Read ${counted(found.lines, 'line')} of ${counted(chosen.length, 'container')}`;
  const seen = request.filter
    ? `${amount}; ${counted(found.patterns, 'pattern')} passed the filter.`
    : `${amount}, with ${counted(found.errors, 'distinct error')} and ${counted(found.warnings, 'warning')}.`;
  return {
    lead: cause + (found.lines === 0 && unread ? 'No verdict on the logs.' : seen) + unread,
    data: [head, ...found.blocks, ...remarks].join('\n'),
    notes: [
      ...leftOut(found),
      ...(members.length > chosen.length
        ? [`Left out: ${counted(members.length - chosen.length, 'more container')}. Name a pod or a container.`]
        : []),
      ...(reads.some(({ lines }) => lines >= query.tailLines)
        ? [`Left out: all before the last ${query.tailLines} lines of a log. One container is read further back.`]
        : []),
      ...(request.recording ? ['A recording holds only the lines that its diagnosis read, with no times.'] : []),
    ],
  };
}

/** Unlike a live log, an answer is shared, so it is masked as a report's excerpts are. */
function maskerFor(members: readonly Member[], redactor: Redactor, world: World, namespace?: string): Redact {
  const { facts } = world.observations;
  const isSafe = members.every(({ pod, container }) => takesSecrets(facts, pod.ref, container.name) === false);
  const shown = isSafe ? '' : shownBy(facts, namespace);
  return (lines) => {
    const masked = redactor.lines(lines, namespace).map((line) => redactor.lineWithoutSecrets(line, namespace));
    return isSafe ? masked : maskUnaccounted(masked, () => shown);
  };
}

/** The members come in the order of need. One of an older revision is kept too, to tell which errors are new. */
function chosenOf(members: readonly Member[]): Member[] {
  const first = members.slice(0, MAX_STREAMS);
  const older = members.find(({ isNewest }) => !isNewest);
  return older && !first.includes(older) ? first.with(-1, older) : first;
}

function runsOf(member: Member): Run[] {
  const { pod, container } = member;
  const { state, lastTermination } = container;
  const ended = state?.type === 'terminated' ? state : lastTermination;
  const failure = ended && isFailure(pod, container, ended) ? exitWords(ended) : undefined;
  return [
    ...(ended ? [{ member, previous: state?.type !== 'terminated', failure }] : []),
    ...(state?.type === 'running' ? [{ member, previous: false }] : []),
  ];
}

interface Reader {
  /** Absent on a recording. */
  client?: ApiClient;
  world: World;
  query: { tailLines: number; sinceTime?: string };
  signal: AbortSignal;
}

async function read(
  run: Run,
  take: (lines: readonly LogLine[]) => void,
  { client, world, query, signal }: Reader,
): Promise<{ run: Run; lines: number; why?: string }> {
  const [pod, container] = [run.member.pod.ref, run.member.container.name];
  let lines = 0;
  const onLines = (batch: LogLine[]): void => {
    lines += batch.length;
    take(batch);
  };
  try {
    if (!client) throw new Error('the recording does not hold it');
    const last = await requestLog(client, {
      pod,
      container,
      query: { ...query, previous: run.previous },
      signal,
      onLines,
    });
    if (last) onLines([last]);
    return { run, lines };
  } catch (error) {
    // The diagnosis may have read it before the node dropped it.
    const isDiagnosed = lines === 0 && (run.member.hasCrashed ? !!run.failure : !client && !run.previous);
    const held = isDiagnosed ? world.quotedLog(pod, container) : undefined;
    onLines(held?.map((text) => ({ time: NaN, text })) ?? []);
    const why = signal.aborted ? `it took over ${READ_WITHIN_MS / 1000} s, so its end is missing` : messageOf(error);
    return { run, lines, why: held ? undefined : why };
  }
}

function leftOut({ blocks, leftOut: { failures, problems, routine } }: Digest): string[] {
  const parts = [
    ...(failures > 0 ? [`the ends of ${counted(failures, 'more failed run')}`] : []),
    ...(problems > 0 ? [`${problems} more patterns of errors and warnings`] : []),
    ...(blocks.some((block) => block.includes(`${SKIPPED}\n`)) ? ['the middle of long stack traces'] : []),
    ...(routine > 0 ? [counted(routine, 'other pattern')] : []),
  ];
  return parts.length > 0 ? [`Left out: ${listed(parts)}. Ask with filter, since, container or one pod.`] : [];
}
