// Which faults end a wait, and when. Those that follow from the pod's spec and an image that cannot change do so at once.
import { MALFORMED } from '../../core/analysis/pulls/registry-errors';
import { hasSameSpec } from '../../core/analysis/rollouts/changes';
import type { CauseId } from '../../core/model/cause';
import type { ContainerFacts, PodFacts, WorkloadFacts } from '../../core/model/facts';
import type { Finding } from '../../core/model/finding';
import { sameRef } from '../../core/model/ref';
import { objectOf, objectsOf, stringOf, stringsOf, type JsonObject } from '../../core/util/json';
import type { World } from '../../core/world/world';
import { graceMsOf } from './grace';

/** A container that a finding is about. `spec` is the pod's own, after admission. */
interface Failing {
  finding: Finding;
  container: ContainerFacts;
  spec: JsonObject;
}

const LASTING: Partial<Record<CauseId, (failing: Failing) => boolean>> = {
  // A tag that the registry lacks may be on its way.
  'image.not-found': ({ finding }) => finding.evidence.some(({ text }) => MALFORMED.test(text)),
  'container.run-as-root': ({ container, spec }) => container.security.runAsUser === 0 || hasFixedImage(spec),
  // What a script does not find, it may have meant to download.
  'container.bad-command': ({ container, spec }) =>
    wasRefusedByRuntime(container) && hasFixedImage(spec) && isCommandOfImage(container, spec),
  // A port that refuses may yet open.
  'probe.wrong-port': ({ container: { probes, ports } }) =>
    [probes.readiness?.port, probes.startup?.port].some(
      (port) => port && !Number(port) && !ports.some(({ name }) => name === port),
    ),
};

/** No image has these on its PATH. */
const DATA_MOUNT = /^\/(?:etc|(?:var\/)?run\/secrets)\//;
const GENERATION = 'deprecated.daemonset.template.generation';
/** OpenShift then writes the image into the template, which holds a placeholder until it has. */
const IMAGE_TRIGGERS = 'image.openshift.io/triggers';

/** One look at a rollout. The objects hold what their summaries leave out, and were read just before the world. */
export interface RolloutView {
  world: World;
  workload: WorkloadFacts;
  object: JsonObject;
  podObjects: readonly JsonObject[];
}

export interface Obstacle {
  finding: Finding;
  /** How long it must last to end the wait: from 0, if nothing can mend it, to infinity. */
  graceMs: number;
}

/** The confirmed errors of the revision that is being rolled out. */
export function obstaclesIn(view: RolloutView, findings: readonly Finding[]): Obstacle[] {
  const { workload, object } = view;
  if (workload.observedGeneration < workload.generation || !hasNewRevision(view)) return [];
  const pods = view.world.podsOf(workload.ref).filter((pod) => !pod.deletedAt && isOfNewRevision(view, pod));
  // If one pod runs, the spec can, and a replacement of the others may.
  const mayLast = !pods.some(({ ready }) => ready) && !annotationsOf(object)[IMAGE_TRIGGERS];
  return findings.flatMap((finding) => {
    const { cause, certainty, severity, subject } = finding;
    if (certainty !== 'confirmed' || severity !== 'error' || !sameRef(subject, workload.ref)) return [];
    const failing = pods.filter((pod) => finding.pods.some((ref) => sameRef(ref, pod.ref)));
    const isRefused = cause.startsWith('admission.') && finding.pods.length === 0 && pods.length === 0;
    if (cause.startsWith('rollout.') || (failing.length === 0 && !isRefused)) return [];
    if (!mayLast) return { finding, graceMs: Infinity };
    const isLasting = failing.some((pod) => lastsIn(view, pod, finding));
    // An effect passes when its cause does.
    const graceMs = finding.causedBy ? Infinity : graceMsOf(view.world, workload, cause);
    return { finding, graceMs: isLasting ? 0 : graceMs };
  });
}

/** A Deployment that is paused, or is first taking its old pods down, has observed a template that no ReplicaSet has. */
function hasNewRevision({ world, workload }: RolloutView): boolean {
  if (workload.kind !== 'Deployment') return true;
  const [newest] = world.revisionsOf(workload.ref);
  if (!newest || `${newest.number}` !== workload.revision || !hasSameSpec(newest.template, workload.template))
    return false;
  return workload.updated > 0 || (newest.desired > 0 && newest.existing === 0);
}

function isOfNewRevision({ world, workload, object }: RolloutView, pod: PodFacts): boolean {
  if (workload.kind === 'Deployment') return sameRef(pod.owner, world.revisionsOf(workload.ref)[0]?.ref);
  const [own, wanted] =
    workload.kind === 'StatefulSet'
      ? [pod.revisionHash, workload.revision]
      : [pod.labels?.['pod-template-generation'], annotationsOf(object)[GENERATION]];
  return own !== undefined && own === wanted;
}

function lastsIn({ podObjects }: RolloutView, pod: PodFacts, finding: Finding): boolean {
  const { containers, initContainers } = objectOf(
    podObjects.find(({ metadata }) => objectOf(metadata).uid === pod.uid)?.spec,
  );
  const spec = [...objectsOf(containers), ...objectsOf(initContainers)].find(({ name }) => name === finding.container);
  const container = pod.containers.find(({ name }) => name === finding.container);
  return !!spec && !!container && !!LASTING[finding.cause]?.({ finding, container, spec });
}

/** With `Always`, each restart takes whatever has been pushed to the tag since. */
function hasFixedImage({ image, imagePullPolicy }: JsonObject): boolean {
  return imagePullPolicy !== 'Always' || !!stringOf(image)?.includes('@');
}

function wasRefusedByRuntime({ state, lastTermination }: ContainerFacts): boolean {
  const reasons = [state?.type === 'running' ? undefined : state?.reason, lastTermination?.reason];
  return reasons.some((reason) => /^(?:StartError|ContainerCannotRun|CreateContainerError)$/.test(reason ?? ''));
}

/** Something else may be about to fill a volume, or to change the ConfigMap behind a variable. */
function isCommandOfImage({ mounts }: ContainerFacts, spec: JsonObject): boolean {
  const [program = ''] = stringsOf(spec.command);
  if ((program || (stringsOf(spec.args)[0] ?? '')).includes('$(')) return false;
  return mounts.every(({ path }) =>
    program.startsWith('/') ? !`${program}/`.startsWith(path.replace(/\/?$/, '/')) : DATA_MOUNT.test(path),
  );
}

function annotationsOf({ metadata }: JsonObject): JsonObject {
  return objectOf(objectOf(metadata).annotations);
}
