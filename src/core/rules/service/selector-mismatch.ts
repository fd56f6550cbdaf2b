import { isNamedAfter } from '../../analysis/calls/backends';
import { isCurrentPod } from '../../analysis/current';
import { fieldEvidence } from '../../analysis/evidence';
import { patched } from '../../fixes/common';
import type { Detection } from '../../model/detection';
import type { Labels, PodFacts, ServiceFacts } from '../../model/facts';
import type { Fix } from '../../model/finding';
import { selects } from '../../model/label-selector';
import { refKey, sameRef, slashName, type ObjectRef } from '../../model/ref';
import { append } from '../../util/collections';
import { listed } from '../../util/format';
import { nearestName } from '../../util/nearest-name';
import { podsBehind, workloadsSelected } from '../../world/address';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { labelText, lastingLabels, ownLabels, PER_POD_LABEL } from './labels';
import { CALLS_FAIL, isInUse } from './uses';

/** A term of the selector that a pod fails, and the pod's label that it may have meant. */
interface Miss {
  key: string;
  value: string;
  instead?: [key: string, value: string];
  isSlip: boolean;
}

interface NearMiss {
  pod: PodFacts;
  owner: ObjectRef;
  misses: Miss[];
  score: number;
  isSure: boolean;
}

/** Each member of a StatefulSet has its own data. */
const MEMBER_LABEL = /pod-name$|pod-index$/;
const ROLE_LABEL = /role|master|leader|primary|active|colou?r|slot|track/;

export const selectorMismatch: Rule = {
  cause: 'service.selector-mismatch',
  about: {
    when: 'A Service selects no pod and no template, and a workload nearly fits: by its name, or by labels that differ in a slip. The finding is about that workload.',
    notFor:
      'A Service whose workload is scaled to zero or gone, or a spare one, such as a canary’s, that nothing calls.',
  },
  explains: ['service.no-endpoints', ...CALLS_FAIL],
  *detect(world) {
    const empty = world.services.filter((service) => selectsNothing(world, service));
    const typical = empty.length > 0 ? typicalPods(world) : undefined;
    for (const service of empty) {
      const [best, next] = (typical?.get(service.ref.namespace) ?? [])
        .flatMap((pod) => nearMiss(world, service, pod) ?? [])
        .sort((a, b) => b.score - a.score);
      if (best && best.score !== next?.score) yield describe(world, service, best);
    }
  },
};

function selectsNothing(world: World, { ref, selector = {}, externalName }: ServiceFacts): boolean {
  if (externalName || Object.keys(selector).length === 0 || world.endpointsOf(ref)?.length) return false;
  return podsBehind(world, ref).length === 0 && workloadsSelected(world, ref).length === 0;
}

/** One of each workload, by namespace. */
function typicalPods(world: World): Map<string | undefined, PodFacts[]> {
  const pods = world.pods.filter((pod) => pod.labels && pod.owner?.kind !== 'Job' && isCurrentPod(world, pod));
  const byNamespace = new Map<string | undefined, PodFacts[]>();
  for (const pod of new Map(pods.map((each) => [refKey(world.rolloutOf(each.ref)), each])).values())
    append(byNamespace, pod.ref.namespace, pod);
  return byNamespace;
}

function nearMiss(world: World, service: ServiceFacts, pod: PodFacts): NearMiss | undefined {
  const terms = Object.entries(service.selector ?? {});
  const owner = world.rolloutOf(pod.ref);
  const misses = terms.flatMap(([key, value]) => missOf(key, value, pod.labels ?? {}) ?? []);
  const isNamesake = isNamedAfter(service.ref, owner);
  const isSlip = misses.every((each) => each.isSlip);
  const isPartial = misses.length < terms.length;
  const hasPort = hasTargetPort(service, pod);
  if (!isNamesake && !isSlip && !isPartial && !hasPort) return undefined;
  const isCalled = isInUse(world, service.ref);
  if (!isCalled && misses.some(isChoice)) return undefined;
  // A workload that has its own Service is not what this one lacks.
  const isTaken = (): boolean =>
    world.services.some(({ ref, selector = {} }) => ref.namespace === owner.namespace && selects(selector, pod.labels));
  const fits = isSlip || (isPartial && hasPort) || (isCalled && (isPartial || hasPort));
  if (!isNamesake && (!fits || isTaken())) return undefined;
  const score = 8 * Number(isNamesake) + 4 * Number(isSlip) + 2 * (terms.length - misses.length) + Number(hasPort);
  return { pod, owner, misses, score, isSure: isNamesake || isCalled };
}

/** It may select nothing on purpose, or during a failover: the other pods must not get its traffic. */
function isChoice({ key, instead, isSlip }: Miss): boolean {
  return !!instead && (MEMBER_LABEL.test(key) || (!isSlip && ROLE_LABEL.test(key)));
}

function missOf(key: string, value: string, labels: Labels): Miss | undefined {
  const actual = labels[key];
  if (actual === value) return undefined;
  if (actual !== undefined) return { key, value, instead: [key, actual], isSlip: isAlike(value, actual) };
  const instead = Object.entries(labels).find(([, other]) => other === value);
  return { key, value, instead, isSlip: !!instead };
}

function isAlike(a: string, b: string): boolean {
  const squashed = (text: string): string => text.toLowerCase().replace(/[_.-]/g, '');
  return squashed(a) === squashed(b) || a.startsWith(`${b}-`) || nearestName(a, [b]) !== undefined;
}

function describe(world: World, service: ServiceFacts, near: NearMiss): Detection {
  const { pod, owner, misses, isSure } = near;
  const { name } = service.ref;
  const wanted = labelText(misses.map(({ key, value }) => [key, value]));
  const found = misses.flatMap(({ instead }) => (instead ? [instead] : []));
  const member = misses.find(({ key }) => MEMBER_LABEL.test(key));
  const advice = member ? `Bring pod ${member.value} back, or call another Service` : `Label the pods ${wanted}`;
  return {
    subject: owner,
    variant: name,
    severity: isSure || misses.every(({ isSlip }) => isSlip) ? 'error' : 'warning',
    certainty: isSure && world.endpointsOf(service.ref) ? 'confirmed' : 'likely',
    brief: `Service ${name} misses its pods`,
    summary: `Service ${name} selects no pod: it asks for ${wanted}, and the pods of ${slashName(owner)} have ${found.length > 0 ? labelText(found) : 'no such label'}.`,
    evidence: [
      fieldEvidence(
        service,
        ['spec', 'selector'],
        `Service ${name} selects ${labelText(Object.entries(service.selector ?? {}))}`,
      ),
      fieldEvidence(
        pod,
        ['metadata', 'labels'],
        `Pod ${pod.ref.name} has ${labelText(ownLabels(pod)) || 'no labels of its own'}`,
      ),
    ],
    affects: [service.ref],
    fixes: [(misses.some(isChoice) ? undefined : reselect(world, service, near)) ?? { title: advice }],
  };
}

function reselect(world: World, service: ServiceFacts, { pod, owner, misses }: NearMiss): Fix | undefined {
  const lasting = lastingLabels(pod);
  const found = misses.flatMap(({ instead }) => (instead && !PER_POD_LABEL.test(instead[0]) ? [instead] : []));
  const kept = Object.entries(service.selector ?? {}).filter(([key]) => !misses.some((each) => each.key === key));
  const othersWith = (labels: [string, string][]): PodFacts[] => {
    const selector = Object.fromEntries([...kept, ...labels]);
    return world.pods.filter(
      (each) =>
        each.ref.namespace === owner.namespace &&
        selects(selector, each.labels) &&
        isCurrentPod(world, each) &&
        !sameRef(world.rolloutOf(each.ref), owner),
    );
  };
  const isTooWide = (): boolean =>
    hasTargetPort(service, pod) && othersWith(found).some((each) => !hasTargetPort(service, each));
  const added = found.length < misses.length ? lasting : isTooWide() ? [...found, ...lasting] : found;
  if (added.length === 0) return undefined;
  const others = new Set(othersWith(added).map(({ ref }) => slashName(world.rolloutOf(ref))));
  const selector = { ...Object.fromEntries(misses.map(({ key }) => [key, null])), ...Object.fromEntries(added) };
  return {
    title: `Select ${labelText([...new Map([...kept, ...added])])}`,
    detail: others.size > 0 ? `That also selects the pods of ${listed([...others].slice(0, 3))}.` : undefined,
    actions: patched(service.ref, { spec: { selector } }, 'merge'),
  };
}

function hasTargetPort(service: ServiceFacts, { containers }: PodFacts): boolean {
  return containers.some(({ ports }) =>
    ports.some(({ name, port }) =>
      service.ports.some(({ targetPort = '' }) => targetPort === name || targetPort === `${port}`),
    ),
  );
}
