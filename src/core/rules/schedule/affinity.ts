import { fieldEvidence } from '../../analysis/evidence';
import { lookUp } from '../../analysis/look-up';
import { labelsOfNode, nodeTerms, termsOf } from '../../analysis/scheduling/fit';
import { detectionsOf, unlessRelieved, unschedulableFor } from '../../analysis/scheduling/unschedulable';
import { changed, editable, patchSpec } from '../../fixes/template';
import { PERSISTENT_VOLUMES } from '../../kinds/persistent-volume';
import type { DetectionDetails, RequestEvidence } from '../../model/detection';
import type { PodFacts } from '../../model/facts';
import type { Evidence, Fix } from '../../model/finding';
import { meets, requirementsOf, requirementText, type Requirement } from '../../model/label-selector';
import { fieldsOf, itemsOf } from '../../model/wire';
import { listed } from '../../util/format';
import { stringOf } from '../../util/json';
import { nearestName } from '../../util/nearest-name';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

const MAX_VALUES = 5;
/** The pods that it wants to be near may have been applied with it. */
const COMPANION_SECONDS = 15;

export const affinity: Rule = {
  cause: 'schedule.affinity',
  about: {
    when: 'No node meets the pod’s node selector, node affinity or pod affinity, or the node affinity of its volume. Gives the label, and the values that nodes do have.',
    notFor: 'A selector that finds nodes, when those are tainted, cordoned or full.',
  },
  explains: ['rollout.stalled'],
  detect: (world, request) =>
    unschedulableFor(world, 'selector', 'pod-affinity', 'volume-zone').flatMap((each) => {
      const { obstacle, pod } = each;
      const details =
        obstacle === 'selector'
          ? describeSelector(world, pod)
          : obstacle === 'pod-affinity'
            ? describeCompanion(world, pod)
            : describeZone(world, request, pod);
      return detectionsOf(each, unlessRelieved(world, each, details, false));
    }),
};

function describeSelector(world: World, pod: PodFacts | undefined): DetectionDetails {
  const labels = world.nodes.filter((node) => node.labels).map(labelsOfNode);
  const [term = []] = nodeTerms(pod);
  const unmet = labels.length > 0 ? term.filter((each) => !labels.some((own) => meets(own, each))) : [];
  const wanted = (unmet.length > 0 ? unmet : term).map(requirementText).join(', ');
  const changes = changed(world, pod, /^(?:nodeSelector|affinity\.nodeAffinity)/);
  const slips = unmet.map((each) => slipOf(world, each));
  return {
    brief: wanted ? `no node has ${wanted}` : 'no node matches its selector',
    summary: `No node that is open to the pod ${wanted ? `has ${wanted}` : 'matches its node selector or affinity'}.`,
    evidence: [...(pod ? slips.map((slip) => slipEvidence(pod, slip)) : []), ...changes.evidence],
    ...(wanted ? {} : { toSettle: 'Compare the pod’s YAML with the nodes’ labels: kubectl get nodes --show-labels' }),
    fixes: [...changes.fixes, ...fixesFor(world, pod, slips)],
  };
}

interface Slip {
  wanted: Requirement;
  /** Of the key, or of the nearest one. */
  key: string;
  values: string[];
  /** The value that was probably meant. */
  meant?: string;
}

function slipOf(world: World, wanted: Requirement): Slip {
  const keys = [...new Set(world.nodes.flatMap(({ labels = {} }) => Object.keys(labels)))];
  const key = keys.includes(wanted.key) ? wanted.key : (nearestName(wanted.key, keys) ?? wanted.key);
  const values = [...new Set(world.nodes.flatMap(({ labels }) => labels?.[key] ?? []))];
  const meant = nearestName(wanted.values[0] ?? '', values);
  return key === wanted.key || meant ? { wanted, key, values, meant } : { wanted, key: wanted.key, values: [] };
}

function slipEvidence(pod: PodFacts, { wanted, key, values, meant }: Slip): Evidence {
  const shown = meant ? [meant] : values.slice(0, MAX_VALUES);
  const found =
    values.length > 0
      ? `nodes have ${listed(shown.map((value) => `${key}=${value}`))}`
      : `no node has the label ${key}`;
  const path = ['spec', wanted.isSelector ? 'nodeSelector' : 'affinity'];
  return fieldEvidence(pod, path, `It asks for ${requirementText(wanted)}; ${found}`);
}

function fixesFor(world: World, pod: PodFacts | undefined, slips: readonly Slip[]): Fix[] {
  const edits = editSelector(world, pod, slips);
  const platform = slips.find(({ key, meant }) => !meant && /^(?:beta\.)?kubernetes\.io\/(?:arch|os)$/.test(key));
  if (!platform) return [...edits, { title: 'Label a node, or add one that matches' }];
  // The kubelet sets these labels, and an image for one platform crashes on another.
  const detail = 'Only if its images are also built for the nodes that there are.';
  return [
    { title: `Add a node with ${requirementText(platform.wanted)}` },
    ...edits.map((fix) => ({ ...fix, detail })),
  ];
}

function editSelector(world: World, pod: PodFacts | undefined, slips: readonly Slip[]): Fix[] {
  if (slips.length === 0) return [{ title: 'Correct the selector or the affinity' }];
  const workload = editable(world, pod);
  if (slips.some(({ wanted }) => !wanted.isSelector)) {
    const spec = { affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: null } } };
    const isAll = slips.every(({ wanted }) => !wanted.isSelector);
    const title = 'Drop the required node affinity, if any node will do';
    return [{ title, actions: isAll ? patchSpec(workload, spec) : undefined }];
  }
  const nodeSelector: Record<string, string | null> = {};
  for (const { wanted, key, meant } of slips)
    Object.assign(nodeSelector, { [wanted.key]: null }, { [key]: meant ?? null });
  const edits = slips.map(({ wanted, key, meant }) =>
    meant ? `select ${key}=${meant}` : `drop ${requirementText(wanted)}`,
  );
  return [{ title: `In the node selector, ${listed(edits)}`, actions: patchSpec(workload, { nodeSelector }) }];
}

function describeCompanion(world: World, pod: PodFacts | undefined): DetectionDetails {
  const required = fieldsOf(fieldsOf(pod?.placement.affinity).podAffinity);
  const [term] = itemsOf(required.requiredDuringSchedulingIgnoredDuringExecution);
  const wanted = requirementsOf(term?.labelSelector).map(requirementText).join(', ');
  const changes = changed(world, pod, /^affinity\.podAffinity/);
  const isEarly = world.hasClock && (world.secondsSince(pod?.createdAt) ?? Infinity) < COMPANION_SECONDS;
  const spec = { affinity: { podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: null } } };
  return {
    severity: isEarly && changes.evidence.length === 0 ? 'info' : 'error',
    brief: wanted ? `needs a pod with ${wanted}` : 'pod affinity is not met',
    summary: `The pod must run near ${wanted ? `a pod with ${wanted}` : 'other pods'}, and no node that is open to it is.`,
    evidence: changes.evidence,
    fixes: [
      ...changes.fixes,
      { title: 'Start the pod that it must be near' },
      { title: 'Drop the required pod affinity', actions: patchSpec(editable(world, pod), spec) },
    ],
  };
}

function describeZone(world: World, request: RequestEvidence, pod: PodFacts | undefined): DetectionDetails {
  if (pod) lookUp(world, request, pod.ref, 'PersistentVolume');
  const claims = pod?.references.filter(({ kind }) => kind === 'PersistentVolumeClaim').map(({ name }) => name) ?? [];
  const evidence = world.summaries(PERSISTENT_VOLUMES).flatMap((volume) => {
    const { claimRef, nodeAffinity } = fieldsOf(volume.fields.spec);
    const { namespace, name } = fieldsOf(claimRef);
    const [term] = termsOf(fieldsOf(nodeAffinity).required);
    if (!term || namespace !== pod?.ref.namespace || !claims.includes(stringOf(name) ?? '')) return [];
    const text = `Volume ${volume.ref.name} can be used only on nodes with ${term.map(requirementText).join(', ')}`;
    return fieldEvidence(volume, ['spec', 'nodeAffinity'], text);
  });
  const changes = changed(world, pod, /^(?:nodeSelector|affinity|volumes)/);
  return {
    brief: 'no node where its volume is',
    summary: 'The pod’s volume is tied to a node or a zone in which no node is open to the pod.',
    evidence: [...evidence, ...changes.evidence],
    fixes: [
      ...changes.fixes,
      { title: 'Add or reopen a node where the volume is, or restore its data to a new volume' },
    ],
  };
}
