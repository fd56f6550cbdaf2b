import { fullImpact } from '../../core/analysis/rollouts/impact';
import { rolloutLine } from '../../core/analysis/rollouts/status-line';
import { isUnfinished } from '../../core/analysis/rollouts/state';
import { chainsOf, isOfStreams, isProblem, type Finding, type Report } from '../../core/model/finding';
import { isUnhealthy, type Health } from '../../core/model/health';
import type { Origin } from '../../core/model/origin';
import { isCluster, type ObjectRef } from '../../core/model/ref';
import { cleanBill } from '../../core/report/probe';
import { checkedLines } from '../../core/report/checked';
import { endedSentence } from '../../core/report/timeline';
import { usageTables } from '../../core/report/usage';
import { capitalized, listed } from '../../core/util/format';
import { pastScopeOf, scopeOf } from '../../core/world/scope';
import type { World } from '../../core/world/world';
import type { DiagnosisView } from '../../protocol/panel';
import type { ConnectionState } from '../source';
import type { Assessment } from './assessment';
import { changesView, configChangesViews } from './changes';
import { clockTime } from './clock';
import { findingView } from './finding';
import { fixViews } from './fixes';
import { podActionViews } from './pod-actions';
import { timelineView } from './timeline';
import { routeTiming } from './timing';

/** A whole cluster may have more faults than anyone reads. */
const MAX_CHAINS = 50;

export function diagnosisView(
  assessment: Assessment,
  target: ObjectRef,
  withPast = false,
): Omit<DiagnosisView, 'preview' | 'repairs'> {
  const { world, contact, source } = assessment;
  const report: Report =
    contact.state === 'loading' ? { findings: [], gaps: [] } : assessment.history(target, withPast);
  const findings = report.findings.filter((finding) => !isOfStreams(finding));
  const all = chainsOf(findings);
  const chains = all.slice(0, MAX_CHAINS);
  const root = findings.find(isProblem);
  const workload = world.workload(world.rolloutOf(target));
  const { health, verdict } = verdictOf(assessment, target, root);
  const chainViews = chains.map((chain) =>
    chain.map((finding) => findingView(finding, (origin) => canOpen(world, origin), target)),
  );
  const evidence = (chainViews[0] ?? []).flatMap((finding) => finding.evidence);
  // The root's own change says more than its victim's.
  const changed = health === 'healthy' ? [] : [root?.subject, workload?.ref].flatMap((ref) => ref ?? []);
  const edited = findings.find(({ cause }) => cause === 'config.stale' && !root)?.subject ?? changed[0];
  const faults = all.filter(([head]) => head && isProblem(head)).length;
  const impact = workload
    ? fullImpact(world, workload)
    : faults > 1
      ? `This is the first of ${faults} separate faults.`
      : '';
  return {
    target,
    source: source.label,
    freshness: { state: contact.state, text: freshnessText(contact) },
    health,
    verdict: verdict + (withPast && report.timeline && !root ? endedSentence(pastScopeOf(target), findings) : ''),
    impact: impact && `${contact.state === 'lost' ? 'When last confirmed: ' : ''}${impact}`,
    rolloutLine: workload && rolloutLine(workload),
    fixes: root ? fixViews(root, contact.state === 'live') : [],
    podActions: contact.state === 'live' ? podActionViews(world, target, root) : [],
    chainFixes: chains.map(([head]) =>
      head && head !== root ? fixViews(head, contact.state === 'live').slice(0, 1) : [],
    ),
    streams: isWide(target)
      ? undefined
      : streamsOf(
          assessment,
          health,
          !!workload && isUnfinished(workload),
          report.findings.find((finding) => isOfStreams(finding) && isProblem(finding)),
        ),
    chains: chainViews,
    changes: changed.map((ref) => changesView(world, ref, target, evidence)).find(Boolean),
    timeline: report.timeline && timelineView(report.timeline, target),
    showsPast: withPast,
    usage: usageTables(world, report.usage),
    checked: root || contact.state === 'loading' ? undefined : checkedLines(world, scopeOf(target)).join(' '),
    configChanges: edited ? configChangesViews(world, edited, evidence) : undefined,
    gaps: [
      ...report.gaps,
      ...(all.length > MAX_CHAINS ? [`Only the first ${MAX_CHAINS} of ${all.length} causes are shown`] : []),
    ],
  };
}

function verdictOf(
  assessment: Assessment,
  target: ObjectRef,
  root: Finding | undefined,
): { health: Health; verdict: string } {
  const { world, contact } = assessment;
  if (contact.state !== 'live' && assessment.source.loginWait?.())
    return { health: 'unknown', verdict: 'Waiting for you to log in…' };
  if (contact.state === 'loading') return { health: 'unknown', verdict: 'Reading the cluster…' };
  if (root && !root.subject) return { health: 'unknown', verdict: root.summary };
  if (contact.state === 'lost')
    return { health: 'unknown', verdict: 'The cluster does not answer, so this may be out of date.' };
  if (root) return { health: root.severity === 'error' ? 'error' : 'warning', verdict: root.summary };
  if (isWide(target)) return calmVerdict(assessment, target);
  if (!world.object(target) && world.podsOf(target).length === 0) {
    const why = world.covers(target.kind, target.namespace) ? 'no longer exists' : 'is outside what is being read';
    return { health: 'unknown', verdict: `${target.kind} ${target.name} ${why}.` };
  }
  const { health, words } = assessment.of(target);
  if (health === 'healthy') return { health, verdict: `${target.name} is healthy.` };
  if (health === 'unknown') return { health, verdict: `No fault found in what could be read: ${words}.` };
  return { health, verdict: `${capitalized(words)}. No fault found${health === 'progressing' ? ' so far' : ''}.` };
}

/** It stands for several workloads. */
function isWide(target: ObjectRef): boolean {
  return isCluster(target) || ['Namespace', 'Node', 'Service'].includes(target.kind);
}

function calmVerdict(assessment: Assessment, target: ObjectRef): { health: Health; verdict: string } {
  const { world, source } = assessment;
  const { kind, name } = target;
  const namespace = kind === 'Namespace' ? name : target.namespace;
  if (!assessment.reads(namespace))
    return { health: 'unknown', verdict: `${kind} ${name} is outside what is being read.` };
  const fault = namespace ? assessment.namespaceFault(namespace) : isCluster(target) && assessment.namespaceFaults()[0];
  if (fault) return { health: 'unknown', verdict: `Namespace ${fault}.` };
  if (!isCluster(target) && !world.object(target) && world.covers(kind, target.namespace))
    return { health: 'unknown', verdict: `${kind} ${name} does not exist.` };
  const only = !namespace && source.namespaces.length > 0 ? `, as far as ${listed(source.namespaces)} can show` : '';
  const where = `${isCluster(target) ? source.label : `${kind} ${name}`}${only}`;
  return assessment.report(target).gaps.length > 0
    ? { health: 'unknown', verdict: `No fault found in what could be read of ${where}.` }
    : { health: only ? 'unknown' : 'healthy', verdict: `No fault found in ${where}.` };
}

function streamsOf(
  { diagnosis, world, contact }: Assessment,
  health: Health,
  isRollingOut: boolean,
  fault: Finding | undefined,
): DiagnosisView['streams'] {
  const timing = routeTiming(diagnosis, world.observations.context ?? '', contact.state === 'live');
  if (timing.groups.length === 0) return undefined;
  const canProbe = contact.state !== 'recorded';
  if (contact.state === 'lost') return { answer: 'Not known: your view of it is out of date.', timing, canProbe };
  const isFaulty = isUnhealthy(health);
  const real = isRollingOut ? 'It is really stuck' : 'The fault is real';
  const answers = {
    faulty:
      health === 'healthy'
        ? 'Only your view of it is stuck'
        : isFaulty
          ? `${real}, and your view of it lags too`
          : 'Your view of it lags',
    sound: isFaulty
      ? `${real}, and not just your view of it: watches answer at once.`
      : 'Your view of it is current: watches answer at once.',
  };
  const answersAtOnce = world.observations.probes.some(
    (probe) => probe.context === timing.context && probe.state !== 'running' && cleanBill(probe, diagnosis.findings),
  );
  const answer = fault
    ? `${answers.faulty}: ${fault.brief}.`
    : answersAtOnce && health !== 'unknown'
      ? answers.sound
      : timing.verdict;
  return { answer, timing, canProbe };
}

function freshnessText(contact: ConnectionState): string {
  switch (contact.state) {
    case 'loading':
      return 'Loading';
    case 'live':
      return 'Live';
    case 'lost':
      return contact.confirmedAt ? `Disconnected · last confirmed ${clockTime(contact.confirmedAt)}` : 'Not connected';
    case 'recorded':
      return `Recorded ${clockTime(contact.at)}`;
  }
}

function canOpen(world: World, origin: Origin): boolean {
  return origin.type === 'field' || (origin.type === 'log' && !!world.quotedLog(origin.pod, origin.container));
}
