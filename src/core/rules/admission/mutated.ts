import { failingSince } from '../../analysis/failed-runs';
import { withoutHeader } from '../../analysis/fatal-line';
import { gist } from '../../analysis/last-words';
import { isUnreadable } from '../../analysis/look-up';
import { deletePods } from '../../fixes/common';
import { reaching } from '../../fixes/container-patch';
import { MUTATING_WEBHOOK_CONFIGURATIONS } from '../../kinds/mutating-webhook-configuration';
import type { Detection, DetectionDetails, RequestEvidence } from '../../model/detection';
import type { Fix } from '../../model/finding';
import { listed } from '../../util/format';
import { formatMilli, parseMilli } from '../../util/quantity';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { failures, mutationBehind, type Failure, type Mutation } from './mutations';
import { limitRangesFor, webhooksFor, type Mutator } from './mutators';

const LEAST_USEFUL_LIMIT = parseMilli('64Mi') ?? 0;

export const mutated: Rule = {
  cause: 'admission.mutated',
  about: {
    when: 'A container fails by something that its pod’s template lacks: it was injected itself, its image was rewritten and cannot be pulled, its error names an injected variable or its value, or it is killed at a memory limit that it was given. Names the LimitRange, or each webhook that is called for the pod',
    notFor:
      'An addition that has no part in the failure, what the API server adds to every pod, a pod whose template is not known unless a LimitRange has marked it',
  },
  explains: [
    'config.missing-configmap',
    'config.missing-key',
    'config.missing-secret',
    'container.bad-command',
    'container.crash',
    'container.dependency-rejected',
    'container.dependency-unreachable',
    'container.heap-exhausted',
    'container.new-errors',
    'container.oom-killed',
    'container.permission-denied',
    'container.port-in-use',
    'container.run-as-root',
    'image.not-found',
    'image.rate-limited',
    'image.registry-unreachable',
    'image.unauthorized',
    'image.wrong-architecture',
    'network.dns',
    'probe.liveness-kills',
    'probe.readiness-failing',
    'rollout.stalled',
    'service.missing',
  ],
  overridesTemplate: true,
  detect: (world, request) =>
    failures(world).flatMap((failure): Detection[] => {
      const mutation = mutationBehind(world, failure);
      const { pod, container, run } = failure;
      // A mesh's proxy logs the failures of the application beside it.
      if (!mutation || (mutation.type === 'container' && pod.ready && !run)) return [];
      const details =
        mutation.type === 'limit' && mutation.isDefault
          ? byLimitRange(world, request, failure, mutation)
          : byWebhook(world, request, failure, mutation);
      if (!details) return [];
      return [
        {
          subject: pod.ref,
          container: container.name,
          severity: (mutation.type === 'limit' ? run?.isUpAgain : run?.mayPass) ? 'warning' : 'error',
          certainty: 'confirmed',
          evidence: [],
          since: run && failingSince(world, run),
          ...details,
        },
      ];
    }),
};

function byLimitRange(
  world: World,
  request: RequestEvidence,
  { pod, container }: Failure,
  { limit, isInTemplate, evidence }: Extract<Mutation, { type: 'limit' }>,
): DetectionDetails {
  const { ranges, max } = limitRangesFor(world, request, pod, limit);
  const range = ranges.length > 0 ? `LimitRange ${namesOf(ranges)}` : 'a LimitRange';
  const current = parseMilli(limit) ?? 0;
  const raised = Math.min(max, Math.max(current * 2, LEAST_USEFUL_LIMIT));
  const amounts = { memory: formatMilli('memory', raised) };
  const change = { type: 'setResources', container: container.name, field: 'limits', amounts } as const;
  const own: Fix = {
    title: `Give it a memory limit of its own, ${amounts.memory}`,
    detail: 'That is a first guess: a kill does not show how much it wanted.',
    actions: reaching(world, pod, (target) => ({ ...change, target })),
  };
  const ofRange = {
    title: `Raise the default${raised > current ? '' : ' and the maximum'} of ${range}`,
    detail: 'Only pods that are made afterwards get it.',
  };
  return {
    brief: `out of memory at ${limit}, set by ${range}`,
    summary: `Container ${container.name} is killed at a memory limit of ${limit}, which ${range} gave it because it sets none.`,
    evidence: [...evidence, ...ranges.map((each) => each.evidence)],
    fixes: isInTemplate && raised > current ? [own, ofRange] : [ofRange],
  };
}

/** Undefined until the webhooks have been read, or refused. */
function byWebhook(
  world: World,
  request: RequestEvidence,
  failure: Failure,
  mutation: Mutation,
): DetectionDetails | undefined {
  const { pod, container, does, said } = failure;
  const known = webhooksFor(world, request, pod);
  if (!known && !isUnreadable(world, MUTATING_WEBHOOK_CONFIGURATIONS.kind)) return undefined;
  const webhooks = known ?? [];
  const who = webhooks.length > 0 ? `webhook ${namesOf(webhooks)}` : known ? 'something at admission' : 'a webhook';
  const line = mutation.type === 'variable' ? mutation.evidence.at(-1) : failure.isPull ? undefined : said[0];
  const words = line ? `: ${gist(withoutHeader(line.text))}` : '.';
  const { brief, summary, undo } = wordsOf(mutation, container, does, who);
  const recreate: Fix = {
    title: 'Delete the pod, so that it is made again from its template',
    detail: 'No webhook is called for such a pod now. One may have been removed, or the pod itself was edited.',
    actions: world.canWrite && pod.owner?.kind !== 'Job' ? deletePods(pod.ref, [pod.ref.name]) : undefined,
  };
  const correct: Fix = {
    title: `${undo} in the settings of ${webhooks.length > 0 ? who : 'the webhook'}, or exempt this workload from it`,
    detail: 'Then delete the pods. A patch or a rollback of the template does not help: each new pod is changed again.',
  };
  return {
    certainty: webhooks.length === 1 ? 'confirmed' : 'likely',
    brief,
    summary: summary + words,
    evidence: [...mutation.evidence, ...webhooks.map((each) => each.evidence)],
    toSettle:
      webhooks.length === 1
        ? undefined
        : 'The API server’s audit log names what changed a pod. See also: kubectl get mutatingwebhookconfigurations',
    fixes: known?.length === 0 ? [recreate] : [correct],
  };
}

function wordsOf(
  mutation: Mutation,
  { name, role, image }: Failure['container'],
  does: string,
  who: string,
): { brief: string; summary: string; undo: string } {
  switch (mutation.type) {
    case 'container':
      return {
        brief: `injected ${name} ${does}`,
        summary: `${role === 'init' ? 'Init container' : 'Container'} ${name}, which ${who} added to the pod, ${does}`,
        undo: `Correct ${name}`,
      };
    case 'image':
      return {
        brief: 'its rewritten image cannot be pulled',
        summary: `The image of container ${name} cannot be pulled: ${who} rewrote ${mutation.original} to ${image}`,
        undo: 'Correct the rewrite',
      };
    case 'variable':
      return {
        brief: `${does} by injected ${mutation.name}`,
        summary: `Container ${name} ${does} by ${mutation.name}, which ${who} set in the pod`,
        undo: `Correct ${mutation.name}`,
      };
    case 'limit':
      return {
        brief: `out of memory at an injected limit of ${mutation.limit}`,
        summary: `Container ${name} is killed at a memory limit of ${mutation.limit}, which ${who} set in the pod`,
        undo: 'Raise the limit',
      };
  }
}

function namesOf(mutators: readonly Mutator[]): string {
  return listed([...new Set(mutators.map(({ name }) => name))]).replace(/ and (?=\S+$)/, ' or ');
}
