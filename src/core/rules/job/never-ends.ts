import { fieldEvidence } from '../../analysis/evidence';
import type { Detection } from '../../model/detection';
import type { ContainerFacts, PodFacts } from '../../model/facts';
import { listed } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

/** A sidecar that is told to quit takes a moment. */
const QUIT_SECONDS = 20;
/** For a container that may be a second worker. */
const PATIENCE_SECONDS = 600;
const HELPER = /sidecar|proxy|envoy|daprd|fluent|filebeat|promtail|otel|tunnel|shipper|forwarder|\b(?:agent|logger)\b/;

export const neverEnds: Rule = {
  cause: 'job.never-ends',
  about: {
    when: 'A Job’s work has exited with 0, and a proxy, an agent or a server beside it keeps the pod running. Any other container that outlives the first is `info`, and a warning after 10 minutes.',
    notFor: 'A native sidecar, which the kubelet stops.',
  },
  explains: ['rollout.stalled'],
  replaces: ['probe.readiness-failing', 'rollout.stalled'],
  detect: (world) =>
    world.pods.flatMap((pod) =>
      pod.phase !== 'Running' || pod.deletedAt !== undefined ? [] : [...byContainers(world, pod), ...byRow(world, pod)],
    ),
};

function isHelper({ name, image = '', ports }: ContainerFacts): boolean {
  return ports.length > 0 || HELPER.test(`${name} ${image.split('/').at(-1)}`);
}

function byContainers(world: World, pod: PodFacts): Detection[] {
  if (pod.owner?.kind !== 'Job' && !pod.labels?.['job-name']) return [];
  const apps = pod.containers.filter(({ role }) => role === 'app');
  const left = apps.filter(({ state }) => state?.type === 'running');
  const done = apps.filter(({ state }) => state?.type === 'terminated' && state.exitCode === 0);
  const work = done.find((each) => !HELPER.test(each.name));
  if (work?.state?.type !== 'terminated' || left.length === 0 || left.length + done.length < apps.length) return [];
  const isSure = left.every(isHelper);
  const seconds = world.hasClock ? world.secondsSince(work.state.finishedAt) : undefined;
  if ((seconds ?? Infinity) < QUIT_SECONDS || (!isSure && work !== apps[0])) return [];
  const names = listed(left.map(({ name }) => name));
  return [
    {
      ...describe(
        pod,
        names,
        [...work.statusPath, 'state'],
        `Container ${work.name} exited with 0; ${names} still runs`,
      ),
      severity: isSure ? 'error' : (seconds ?? 0) > PATIENCE_SECONDS ? 'warning' : 'info',
      certainty: isSure ? 'confirmed' : 'likely',
      since: work.state.finishedAt,
    },
  ];
}

/** kubectl prints NotReady for a pod in which one container has completed and another runs. */
function byRow(world: World, pod: PodFacts): Detection[] {
  const isOld = (world.secondsSince(pod.createdAt) ?? 0) > PATIENCE_SECONDS;
  const isOfJob = ['Job', 'Pod'].includes(world.rolloutOf(pod.ref).kind);
  if (pod.reason !== 'NotReady' || !isOld || !isOfJob || pod.containers.some(({ name, restarts }) => name || restarts))
    return [];
  return [describe(pod, 'a sidecar', ['status'], 'NotReady: one container has completed, and another still runs')];
}

function describe(pod: PodFacts, sidecar: string, path: ContainerFacts['statusPath'], proof: string): Detection {
  return {
    subject: pod.ref,
    severity: 'warning',
    certainty: 'likely',
    brief: `kept running by ${sidecar}`,
    summary: `The work is done, but the Job cannot complete while ${sidecar} runs.`,
    evidence: [fieldEvidence(pod, path, proof)],
    fixes: [
      {
        title: `Move ${sidecar} to initContainers, with restartPolicy: Always`,
        detail:
          'From Kubernetes 1.29 it is then stopped when the work ends. If it is injected, turn on the injector’s native sidecars.',
      },
    ],
  };
}
