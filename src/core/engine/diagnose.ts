import { configRequests } from '../analysis/config-edits';
import { helmRequests } from '../analysis/delivery/helm-requests';
import { lookUpSyncer } from '../analysis/delivery/syncers';
import { samplesFor } from '../analysis/log-samples';
import { lookUp } from '../analysis/look-up';
import { lookUpRelated } from '../analysis/related';
import { keepsControllerRevisions } from '../analysis/rollouts/controller-revisions';
import { historyRequests } from '../analysis/timeline/requests';
import { gaugesOf, usageGaps } from '../analysis/usage/gauges';
import { isUsageRequest, usageRequests } from '../analysis/usage/requests';
import { sourceOf, topicKey } from '../evidence/sources';
import type { RequestEvidence } from '../model/detection';
import { isProblem, type Finding, type Report } from '../model/finding';
import type { EvidenceRequest } from '../model/observations';
import { isCluster, refKey, sameRef, type ObjectRef } from '../model/ref';
import { RULES } from '../rules/registry';
import { compareText } from '../util/collections';
import { concerns, findingsInScope, type Scope } from '../world/scope';
import type { World } from '../world/world';
import { gapsOf } from './gaps';
import { groupHits, type Candidate, type RuleHit } from './group';
import { linkCandidates } from './link';
import { traceRoots } from './trace';

interface Question {
  need: EvidenceRequest;
  about: ObjectRef;
}

/** The outcome of all rules on a world, from which reports of any scope are cut. */
export class Diagnosis {
  readonly findings: readonly Finding[];
  private readonly candidates: readonly Candidate[];
  private readonly questions: Question[] = [];

  constructor(readonly world: World) {
    const request: RequestEvidence = (need, about) => this.questions.push({ need, about });
    const hits: RuleHit[] = [];
    for (const rule of RULES) {
      for (const detection of rule.detect(world, request)) hits.push({ rule, detection });
    }
    this.candidates = groupHits(world, hits);
    this.findings = traceRoots(world, request, RULES, linkCandidates(world, this.candidates));
    this.askForHistory(request);
  }

  report(scope: Scope): Report {
    // Most users may not list Secrets, which is no gap where nothing shows that Helm is used.
    const needs = this.needs(scope).filter((need) => need.type !== 'helm-revisions' || !need.isRoutine);
    const ofUsage = needs.filter(isUsageRequest);
    const topics = new Set(needs.filter((need) => !isUsageRequest(need)).map(topicKey));
    const usage = gaugesOf(this.world, ofUsage);
    return {
      findings: findingsInScope(this.world, this.findings, scope),
      gaps: [...gapsOf(this.world, scope, topics), ...usageGaps(this.world, ofUsage)],
      ...(usage.length > 0 && { usage }),
    };
  }

  /** What the rules asked for. Pods that fail alike cost one log between them, however many they are. */
  needs(scope: Scope, isForRows = false): EvidenceRequest[] {
    const chosen = new Map<string, EvidenceRequest>();
    const isTarget = ({ about }: Question): number => Number(sameRef(about, scope.target));
    const reached = this.reachedFrom(scope);
    // What is asked of a healthy object must not use up the budget for a failing one's log.
    const isRoutine = ({ need }: Question): number =>
      Number(('isRoutine' in need && !!need.isRoutine) || !!sourceOf(need).isAskedLast);
    const asked = this.questions
      .filter(
        ({ about }) =>
          isCluster(about) || concerns(this.world, scope, about) || reached.has(refKey(this.world.rolloutOf(about))),
      )
      .sort(
        (a, b) => isTarget(b) - isTarget(a) || isRoutine(a) - isRoutine(b) || compareText(a.about.name, b.about.name),
      );
    for (const { need } of asked) {
      const key = need.type === 'log' ? this.alikeKey(need.pod, need.container) : topicKey(need);
      if (!chosen.has(key)) chosen.set(key, need);
    }
    const findings = findingsInScope(this.world, this.findings, scope);
    for (const need of helmRequests(this.world, isForRows ? {} : scope, findings)) chosen.set(topicKey(need), need);
    for (const need of usageRequests(this.world, scope, findings)) chosen.set(topicKey(need), need);
    const subjects = findings.map(({ subject }) => subject);
    for (const about of [scope.target, ...subjects]) {
      if (about) lookUpRelated(this.world, (need) => chosen.set(topicKey(need), need), about);
    }
    for (const need of scope.target ? configRequests(this.world, scope.target) : [])
      if (!chosen.has(topicKey(need))) chosen.set(topicKey(need), need);
    for (const need of historyRequests(this.world, scope))
      if (!chosen.has(topicKey(need))) chosen.set(topicKey(need), need);
    return [...chosen.values(), ...(isForRows ? [] : samplesFor(this.world, scope))];
  }

  /** What changed matters only for a workload that has a problem, and has ever changed. */
  private askForHistory(request: RequestEvidence): void {
    const { world } = this;
    for (const workload of this.findings.filter(isProblem).flatMap(({ subject }) => world.workload(subject) ?? [])) {
      if (workload.generation < 2) continue;
      lookUpSyncer(world, request, workload);
      if (!keepsControllerRevisions(workload)) continue;
      const { ref } = workload;
      lookUp(world, request, ref, 'ControllerRevision', ref.namespace);
    }
  }

  /** What the scope's faults lead to, however far. */
  private reachedFrom(scope: Scope): Set<string> {
    const { world } = this;
    const reached = new Set(
      findingsInScope(world, this.findings, scope).flatMap(({ subject }) => (subject ? refKey(subject) : [])),
    );
    const relying = this.candidates.filter(({ reliesOn }) => reliesOn.length > 0);
    for (let size = -1; size < reached.size;) {
      size = reached.size;
      for (const { finding, reliesOn } of relying) {
        const { subject } = finding;
        if (!subject || !(reached.has(refKey(subject)) || concerns(world, scope, subject))) continue;
        for (const ref of reliesOn) reached.add(refKey(ref));
      }
    }
    return reached;
  }

  private alikeKey(pod: ObjectRef, container: string): string {
    return `${refKey(this.world.rolloutOf(pod))}/${this.world.pod(pod)?.revisionHash}/${container}`;
  }
}
