import { briefImpact } from '../../core/analysis/rollouts/impact';
import { isUnfinished, rolloutState } from '../../core/analysis/rollouts/state';
import { progressWords } from '../../core/analysis/rollouts/status-line';
import { Diagnosis } from '../../core/engine/diagnose';
import { withHistory } from '../../core/engine/history';
import { isCustomKind } from '../../core/kinds/served';
import type { ContainerFacts, PodFacts, WorkloadFacts } from '../../core/model/facts';
import { isProblem, type Finding, type Report } from '../../core/model/finding';
import type { Health } from '../../core/model/health';
import type { EvidenceRequest } from '../../core/model/observations';
import { CLUSTER, isCluster, refKey, sameRef, type ObjectRef } from '../../core/model/ref';
import { append } from '../../core/util/collections';
import { counted } from '../../core/util/format';
import { namespacePresence } from '../../core/world/namespaces';
import { findingsInScope, pastScopeOf, scopeOf, type Scope } from '../../core/world/scope';
import { World } from '../../core/world/world';
import type { ConnectionState, Source } from '../source';

/** How one object is doing. */
export interface Standing {
  health: Health;
  /** The cause first, then the impact. */
  words: string;
  /** The root cause, if it has a problem. */
  root?: Finding;
}

/** One look at a source: the diagnosis, and the standing of each object in it. */
export class Assessment {
  readonly world: World;
  readonly diagnosis: Diagnosis;
  readonly contact: ConnectionState;
  /** Faults in reaching or reading the cluster. */
  readonly accessFaults: readonly Finding[];
  /**
   * Rollouts, pods that have no owner, and any other object that has a problem, by namespace; under '' if it has
   * none. A CronJob stands for its Jobs.
   */
  readonly topLevel = new Map<string, ObjectRef[]>();

  private readonly byId: ReadonlyMap<string, Finding>;
  private readonly bySubject = new Map<string, Finding[]>();
  private readonly byPod = new Map<string, Finding[]>();
  /** Those of `topLevel` that run no pods, such as Services and nodes. */
  private readonly others = new Set<string>();
  private calm?: boolean;
  private readonly standings = new Map<string, Standing>();

  constructor(readonly source: Source) {
    this.contact = source.contact();
    this.world = new World(source.observations());
    this.diagnosis = new Diagnosis(this.world);
    const { findings } = this.diagnosis;
    this.accessFaults = findings.filter(
      (finding) => !finding.subject && finding.route === undefined && isProblem(finding),
    );
    this.byId = new Map(findings.map((finding) => [finding.id, finding]));
    // Half a cluster would be diagnosed wrongly: a probe's kill is a crash until the events are in.
    for (const finding of this.contact.state === 'loading' ? [] : findings) {
      if (finding.subject) append(this.bySubject, refKey(finding.subject), finding);
      for (const pod of finding.pods) append(this.byPod, refKey(pod), finding);
    }
    this.indexTopLevel();
  }

  of(ref: ObjectRef): Standing {
    const key = refKey(ref);
    const standing = this.standings.get(key) ?? this.assess(ref);
    this.standings.set(key, standing);
    return standing;
  }

  runsPods(ref: ObjectRef): boolean {
    return !this.others.has(refKey(ref));
  }

  /** False for a namespace that a rule has only visited. */
  reads(namespace: string | undefined): boolean {
    const { namespaces } = this.source;
    return !namespace || namespaces.length === 0 || namespaces.includes(namespace);
  }

  /** Set where "no problems" would say nothing, because the namespace does not exist or may not. */
  namespaceFault(name: string): string | undefined {
    if (this.contact.state === 'loading' || !this.world.covers('Pod', name)) return undefined;
    const presence = namespacePresence(this.world, name);
    if (presence === 'present') return undefined;
    return `${name} ${presence === 'absent' ? 'does not exist' : 'is empty or does not exist'}`;
  }

  /** Those of the namespaces that were asked for by name. */
  namespaceFaults(): string[] {
    return this.source.namespaces.flatMap((name) => this.namespaceFault(name) ?? []);
  }

  report(target: ObjectRef): Report {
    const reports = this.scopesOf(target).map((scope) => this.diagnosis.report(scope));
    const kept = new Set(reports.flatMap(({ findings }) => findings));
    return {
      findings: this.diagnosis.findings.filter((finding) => kept.has(finding)),
      gaps: [...new Set(reports.flatMap(({ gaps }) => gaps))],
      usage: reports.flatMap(({ usage = [] }) => usage),
    };
  }

  /** The report with its timeline. It costs more, and is for a panel and not for a row. */
  history(target: ObjectRef, withPast = false): Report {
    const scope = withPast ? pastScopeOf(target) : scopeOf(target);
    const report = this.report(target);
    const unread = withPast ? this.diagnosis.report(scope).gaps : [];
    return withHistory(this.world, scope, { ...report, gaps: [...new Set([...report.gaps, ...unread])] });
  }

  needs(target: ObjectRef): EvidenceRequest[] {
    return this.scopesOf(target).flatMap((scope) => this.diagnosis.needs(scope, isCluster(target)));
  }

  ofContainer(pod: PodFacts, container: ContainerFacts): Standing {
    const findings = (this.byPod.get(refKey(pod.ref)) ?? []).filter((each) => each.container === container.name);
    const { state, ready, restarts } = container;
    const impact = restarts > 0 ? counted(restarts, 'restart') : '';
    if (state?.type === 'terminated')
      return this.standing(findings, 'idle', `exited with code ${state.exitCode}`, impact);
    if (state?.type !== 'running') return this.standing(findings, 'progressing', 'not started', impact);
    return this.standing(findings, ready ? 'healthy' : 'progressing', ready ? 'running' : 'not ready', impact);
  }

  isCalm(): boolean {
    const isAtRest = (ref: ObjectRef): boolean => ['healthy', 'idle'].includes(this.of(ref).health);
    return (this.calm ??= [...this.topLevel.values()].every((refs) => refs.every(isAtRest)));
  }

  private scopesOf(target: ObjectRef): Scope[] {
    const { namespaces } = this.source;
    return isCluster(target) && namespaces.length > 0
      ? namespaces.map((namespace) => ({ namespace }))
      : [scopeOf(target)];
  }

  private assess(ref: ObjectRef): Standing {
    const pod = this.world.pod(ref);
    if (pod) return this.assessPod(pod);
    const workload = this.world.workload(ref);
    const findings = this.bySubject.get(refKey(ref)) ?? [];
    if (!workload) {
      // Of an owner that we do not watch, or may not, all that we know is its pods.
      const pods = this.world.podsOf(ref);
      const impact = pods.length > 0 ? `${pods.filter(({ ready }) => ready).length}/${pods.length} pods ready` : '';
      const facts = this.world.object(ref);
      const isWell = facts?.type === 'other' && facts.health?.state === 'healthy' && pods.every(({ ready }) => ready);
      const standing = this.standing(findings, isWell ? 'healthy' : 'unknown', '', impact);
      // A Service is often named like its workload, and an operator's kind like nothing else here.
      const isPlain = pods.length > 0 && !isCustomKind(ref.kind) && ref.kind !== 'ReplicationController';
      return isPlain ? standing : { ...standing, words: [standing.words, ref.kind].filter(Boolean).join(' · ') };
    }
    const ofJobs = this.world.jobsOf(ref).flatMap((job) => this.bySubject.get(refKey(job.ref)) ?? []);
    const [health, words] = this.calmStanding(workload);
    return this.standing([...findings, ...ofJobs], health, words, briefImpact(this.world, workload));
  }

  private calmStanding(workload: WorkloadFacts): [Health, string] {
    const { kind, paused, desired, existing, updated, ref } = workload;
    const { type } = rolloutState(workload);
    if (!this.world.covers('Pod', ref.namespace)) return ['unknown', ''];
    if (workload.deletedAt !== undefined) return ['idle', 'being deleted'];
    if (kind === 'Job' || kind === 'CronJob') return [type === 'running' && !paused ? 'progressing' : 'idle', ''];
    if (!isUnfinished(workload)) return [desired === 0 ? 'idle' : 'healthy', ''];
    if (paused) return ['idle', 'paused'];
    if (type === 'unobserved') return ['progressing', progressWords(workload)];
    return ['progressing', updated < existing ? 'rolling out' : 'waiting for pods'];
  }

  private assessPod(pod: PodFacts): Standing {
    const own = this.byPod.get(refKey(pod.ref)) ?? [];
    const restarts = pod.containers.reduce((total, container) => total + container.restarts, 0);
    return this.standing(own, ...calmPod(pod), restarts > 0 ? counted(restarts, 'restart') : '');
  }

  /** `health` and `words` apply when no finding does. */
  private standing(findings: readonly Finding[], health: Health, words: string, impact: string): Standing {
    const problem = findings.find(isProblem);
    const root = problem && this.rootOf(problem);
    const cause = (root && waitingOn(problem, root)) ?? (root ?? findings[0])?.brief ?? words;
    const calm = this.contact.state === 'loading' ? 'unknown' : health;
    return {
      health: root ? (findings.some(({ severity }) => severity === 'error') ? 'error' : 'warning') : calm,
      words: [...new Set([cause, impact])].filter(Boolean).join(' · '),
      root,
    };
  }

  private rootOf(finding: Finding): Finding {
    const cause = this.byId.get(finding.causedBy ?? '');
    return cause ? this.rootOf(cause) : finding;
  }

  private indexTopLevel(): void {
    const { world } = this;
    const seen = new Set<string>();
    for (const ref of [...world.workloads.map((each) => each.ref), ...world.podOwners]) {
      const isUnderCronJob = ref.kind === 'Job' && world.workload(world.workload(ref)?.owner)?.kind === 'CronJob';
      if (!isUnderCronJob && !seen.has(refKey(ref)) && this.reads(ref.namespace))
        append(this.topLevel, ref.namespace ?? '', ref);
      seen.add(refKey(ref));
    }
    if (this.contact.state === 'loading') return;
    const inView = this.scopesOf(CLUSTER).flatMap((scope) => findingsInScope(world, this.diagnosis.findings, scope));
    for (const { subject } of inView.filter(isProblem)) {
      if (!subject || seen.has(refKey(subject)) || !this.reads(subject.namespace)) continue;
      append(this.topLevel, subject.namespace ?? '', subject);
      seen.add(refKey(subject));
      this.others.add(refKey(subject));
    }
  }
}

const NOUNS: Partial<Record<string, string>> = {
  Node: 'node ',
  Service: 'Service ',
  PersistentVolumeClaim: 'claim ',
  APIService: 'API ',
};

/** A victim's row points at the root, whose own row says what is wrong. */
function waitingOn(problem: Finding, { subject }: Finding): string | undefined {
  if (!subject || sameRef(subject, problem.subject)) return undefined;
  // A Service often has the name of the workload behind it.
  const noun = subject.name === problem.subject?.name ? `${subject.kind} ` : (NOUNS[subject.kind] ?? '');
  return `waiting on ${noun}${subject.name}`;
}

function calmPod(pod: PodFacts): [Health, string] {
  if (pod.deletedAt !== undefined) return ['idle', 'terminating'];
  if (pod.phase === 'Succeeded') return ['idle', 'completed'];
  if (pod.phase === 'Failed') return ['idle', pod.reason?.toLowerCase() ?? 'failed'];
  if (pod.ready) return ['healthy', 'ready'];
  if (pod.phase === 'Running') return ['progressing', 'not ready'];
  return ['progressing', pod.node ? 'starting' : 'waiting for a node'];
}
