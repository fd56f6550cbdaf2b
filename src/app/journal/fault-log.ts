import { isProblem, type Finding } from '../../core/model/finding';
import { refKey, sameRef, type ObjectRef } from '../../core/model/ref';
import { JOURNAL_MS, type EndedFault } from '../../core/model/journal';
import { append } from '../../core/util/collections';
import type { World } from '../../core/world/world';

export const MAX_FAULTS = 200;
const MAX_PODS = 10;
const MAX_EVIDENCE = 3;
/** A crash loop goes unreported for a moment at each turn. */
const SAME_FAULT_MS = 60_000;

interface OpenFault {
  finding: Finding;
  subject: ObjectRef;
  since: number;
}

/** Keeps the root causes that the rules no longer report, with the log lines that their pods take with them. */
export class FaultLog {
  private open = new Map<string, OpenFault>();
  private ended: readonly EndedFault[] = [];

  note(world: World, findings: readonly Finding[], now: number): void {
    const problems = findings.filter(isProblem);
    const before = this.open;
    this.open = new Map();
    for (const finding of problems) {
      const { id, subject, causedBy } = finding;
      if (!subject || causedBy) continue;
      const resumed = before.has(id)
        ? undefined
        : this.ended.find((each) => each.id === id && now - each.until < SAME_FAULT_MS);
      if (resumed) this.ended = this.ended.filter((each) => each !== resumed);
      // A rule may date a fault from its pod's creation, so the first sight of it is kept.
      this.open.set(id, { finding, subject, since: (before.get(id) ?? resumed)?.since ?? finding.since ?? now });
    }
    const gone = [...before].flatMap(([id, fault]) => (this.open.has(id) ? [] : fault));
    if (gone.length === 0) return;
    const bySubject = new Map<string, Finding[]>();
    for (const finding of problems) if (finding.subject) append(bySubject, refKey(finding.subject), finding);
    const isOver = ({ finding, subject }: OpenFault): boolean =>
      isStillRead(world, subject) && !bySubject.get(refKey(subject))?.some((other) => tookOver(other, finding, before));
    const ended = gone.filter(isOver).slice(-MAX_FAULTS);
    this.ended = [...this.ended, ...ended.map((fault) => endedFault(world, fault, now))].slice(-MAX_FAULTS);
  }

  faults(now: number): readonly EndedFault[] {
    return (this.ended = this.ended.filter(({ until }) => now - until < JOURNAL_MS));
  }
}

/** A fault that can no longer be seen has not ended. */
function isStillRead(world: World, subject: ObjectRef): boolean {
  const { kind, namespace } = subject;
  if (namespace && !world.covers('Pod', namespace)) return false;
  return world.covers(kind, namespace) || world.podsOf(subject).length > 0;
}

/** The same failure goes on under another name, as when a log has come in. */
function tookOver(other: Finding, gone: Finding, before: ReadonlyMap<string, OpenFault>): boolean {
  if (other.id === gone.id) return true;
  if (other.causedBy || before.has(other.id)) return false;
  const [pod] = gone.pods;
  return !pod || other.pods.length === 0 || other.pods.some((each) => sameRef(each, pod));
}

function endedFault(world: World, { finding, subject, since }: OpenFault, now: number): EndedFault {
  const { id, cause, certainty, container, brief, summary } = finding;
  const pods = finding.pods.slice(0, MAX_PODS);
  // A rule may go on warning for minutes after its pods are back.
  const backAt = pods.map((ref) => world.pod(ref)).map((pod) => (pod?.ready && pod.readyChangedAt) || now);
  const until = backAt.length > 0 && Math.min(...backAt) >= since ? Math.max(...backAt) : now;
  const evidence = finding.evidence.slice(0, MAX_EVIDENCE);
  return { id, cause, certainty, subject, pods, container, brief, summary, evidence, since, until };
}
