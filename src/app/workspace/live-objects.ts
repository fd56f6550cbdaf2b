import { isProblem } from '../../core/model/finding';
import { isUnhealthy } from '../../core/model/health';
import { distinctRefs, refKey, sameRef, type ObjectRef } from '../../core/model/ref';
import { changesOf } from '../../core/workspace/field-changes';
import { faultyFieldsOf } from '../../core/workspace/faulty-fields';
import { liveObjectOf } from '../../core/workspace/live-objects';
import { mayName } from '../../core/workspace/manifest-health';
import type { Faults, LiveObjectCalls, Namesake } from '../../protocol/workspace';
import type { Publisher } from '../publisher';
import type { Assessment } from '../views/assessment';
import { fixId } from '../views/fixes';

/** Tells the workspace's side about live objects, from what is watched already. */
export class LiveObjects implements LiveObjectCalls {
  private declared: readonly ObjectRef[] = [];

  constructor(
    private readonly assessment: () => Assessment | undefined,
    private readonly publisher: Pick<Publisher, 'sendView' | 'forgetView'>,
  ) {}

  faultsOf(findingIds: readonly string[], previewed: readonly ObjectRef[]): Faults {
    const assessment = this.assessment();
    if (!assessment) return { objects: [], findings: [], fixes: [], previewed: [] };
    const { world, diagnosis } = assessment;
    const shown = diagnosis.findings.filter(({ id }) => findingIds.includes(id));
    const seen = new Set<string>();
    // An effect often cites its cause's field again.
    const isNew = (key: string): boolean => !seen.has(key) && !!seen.add(key);
    const findings = shown.flatMap((finding) => {
      if (finding.causedBy === null) seen.clear();
      const fields = faultyFieldsOf(world, finding).filter(({ object, path }) => isNew([refKey(object), path].join()));
      return fields.length > 0 ? { id: finding.id, fields } : [];
    });
    const fixes = shown
      .filter(({ causedBy }) => causedBy === null)
      .flatMap((finding) =>
        finding.fixes.map((fix) => ({ id: fixId(finding, fix), changes: changesOf(world, finding, fix) })),
      )
      .filter(({ changes }) => changes.length > 0);
    const named = [...findings.flatMap(({ fields }) => fields), ...fixes.flatMap(({ changes }) => changes)];
    const objects = distinctRefs([...named.map(({ object }) => object), ...previewed]).map((ref) => {
      const facts = world.object(ref);
      return facts ? liveObjectOf(facts) : { ref, fields: {}, isManaged: true };
    });
    return { objects, findings, fixes, previewed: [...previewed] };
  }

  followManifests(declared: readonly ObjectRef[]): void {
    this.declared = declared;
    this.publisher.forgetView('namesakes');
    this.publish();
  }

  publish(): void {
    const assessment = this.assessment();
    if (assessment && this.declared.length > 0)
      this.publisher.sendView({ type: 'namesakes', namesakes: namesakesOf(assessment, this.declared) });
  }
}

export function namesakesOf(assessment: Assessment, declared: readonly ObjectRef[]): Namesake[] {
  const { world, contact, diagnosis } = assessment;
  if (contact.state === 'loading') return [];
  const names = new Set(declared.map(({ name }) => name));
  const found = world.observations.facts.filter(
    ({ ref }) => names.has(ref.name) && assessment.reads(ref.namespace) && declared.some((each) => mayName(each, ref)),
  );
  const namespaces = new Set(found.map(({ ref }) => ref.namespace));
  // An effect's field is not at fault.
  const blamed = diagnosis.findings
    .filter((finding) => isProblem(finding) && finding.causedBy === null && namespaces.has(finding.subject?.namespace))
    .flatMap((finding) => {
      const { cause, severity, summary, brief } = finding;
      const [field] = faultyFieldsOf(world, finding);
      return field ? { cause, isError: severity === 'error', summary, brief, field } : [];
    });
  return found.map((facts): Namesake => {
    const live = liveObjectOf(facts);
    if (contact.state === 'lost')
      return { live, health: 'unknown', words: 'the cluster does not answer', problems: [] };
    const problems = blamed.filter(({ field }) => sameRef(field.object, live.ref));
    const { health, words } = assessment.of(live.ref);
    // A Service's fault is told of the workload that it fails to reach.
    const [problem] = problems;
    if (problem && !isUnhealthy(health))
      return { live, health: problem.isError ? 'error' : 'warning', words: problem.brief, problems };
    // A row names the kind, and the manifest has it on the next line.
    const own = words.split(' · ').filter((part) => part !== live.ref.kind);
    const calm = health === 'unknown' ? 'no fault found' : health;
    return { live, health, words: own.join(' · ') || calm, problems };
  });
}
