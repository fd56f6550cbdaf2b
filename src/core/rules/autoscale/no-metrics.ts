import { activeMatches } from '../../analysis/active-matches';
import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { HORIZONTAL_POD_AUTOSCALERS, type AutoscalerFacts } from '../../kinds/horizontal-pod-autoscaler';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import { sameRef, type ObjectRef } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

/** A new pod has no metrics for its first few scrapes. */
const WARM_UP_SECONDS = 180;
const SYNC_SECONDS = 15;

const CANNOT_COMPUTE = messagePattern([
  ['HPA', /unable to compute the replica count/, 'the HPA was unable to compute the replica count'],
  ['HPA', /failed to compute desired number of replicas/, 'failed to compute desired number of replicas'],
  ['HPA', /invalid metrics \(\d+ invalid out of/, 'invalid metrics (1 invalid out of 2)'],
  ['HPA', /failed to get \w{1,20} utilization: /, 'failed to get cpu utilization: no metrics'],
  ['HPA', /unable to get (?:metrics for resource|external metric) /, 'unable to get metrics for resource cpu'],
  ['HPA', /unable to get metric \S{1,200}: /, 'unable to get metric requests: no metrics'],
  ['HPA', /missing request for (?:cpu|memory)/, 'missing request for cpu'],
  ['HPA', /did not receive metrics for /, 'did not receive metrics for any ready pods'],
  ['HPA', /unable to get the target's current scale/, "unable to get the target's current scale"],
]);

/** The pods give no metrics, as when they are starting or failing. */
const OF_PODS = /no metrics returned from resource|did not receive metrics|no pods returned/;
const OF_API = /unable to handle the request|\(get \w+\.metrics|no known available metric versions|metrics API.*regis/;

const REASONS: readonly [pattern: RegExp, why: string, fix: string][] = [
  [
    /missing request for (\w+) (?:in|on) container (\S+)/,
    'container $2 has no $1 request',
    'Give container $2 a $1 request, or scale on a ContainerResource metric',
  ],
  [/missing request for (\w+)/, 'a container has no $1 request', 'Give every container, sidecars too, a $1 request'],
  [/current scale/, 'it cannot read its target', 'Correct the kind, name and apiVersion of scaleTargetRef'],
  [/multiple HPAs/, 'another autoscaler selects the same pods', 'Keep one autoscaler for these pods'],
  [
    /(external|custom) metrics? /,
    'the $1 metrics API does not give its metric',
    'Check that the metrics adapter runs and serves this metric: kubectl get --raw /apis/$1.metrics.k8s.io/v1beta1',
  ],
  [OF_API, 'the metrics API does not answer', 'Install metrics-server, or repair it if kubectl top pods fails'],
  [OF_PODS, 'its pods have no metrics', 'Check that the pods are ready, and that kubectl top pods lists them'],
  [/^/, 'a metric is unknown', 'Read why in its ScalingActive condition: kubectl describe hpa'],
];

export const noMetrics: Rule = {
  cause: 'autoscale.no-metrics',
  about: {
    when: 'A HorizontalPodAutoscaler cannot compute a replica count: a container has no request, a metrics API or a metric is missing, or its target cannot be read.',
    notFor: 'A target that is scaled to zero. The first 3 minutes in which pods have no metrics are `info`.',
  },
  followsAnyFault: true,
  replaces: ['object.unhealthy'],
  tier: 'secondary',
  detect(world) {
    const said = activeMatches(world, CANNOT_COMPUTE).map(({ message }) => message);
    const autoscalers = world.summariesAnywhere(HORIZONTAL_POD_AUTOSCALERS);
    // A condition is current, and outweighs the events and the lines that may be of its autoscaler.
    const judged = autoscalers.filter(({ health }) => health);
    const byEvents = said.filter(({ subject }) => !judged.some(({ ref }) => !subject || sameRef(ref, subject)));
    const byStatus = autoscalers.flatMap(({ statusMessages }) => statusMessages);
    const told = [...byStatus, ...byEvents].map((message) => describe(world, message));
    return told.length > 0 ? told : autoscalers.flatMap((each) => byTable(world, each));
  },
};

function describe(world: World, message: Message): Detection {
  const { subject = null, text, source, firstAt, count = 1 } = message;
  const autoscaler = world.summary(HORIZONTAL_POD_AUTOSCALERS, subject);
  const seconds =
    source === 'event' ? count * SYNC_SECONDS : world.secondsSince(world.hasClock ? firstAt : autoscaler?.createdAt);
  const isOfPods = OF_PODS.test(text);
  const isWarmingUp = isOfPods && (seconds ?? Infinity) < WARM_UP_SECONDS;
  return {
    ...worded(text),
    subject,
    output: message.section,
    severity: isWarmingUp ? 'info' : 'warning',
    certainty: 'confirmed',
    evidence: [messageEvidence(message)],
    since: firstAt,
    reliesOn: [...(isOfPods ? (autoscaler?.uses ?? []) : []), ...metricsServers(world, text)],
  };
}

function worded(text: string): Pick<Detection, 'brief' | 'summary' | 'fixes'> {
  const [pattern = /^/, why = '', fix = ''] = REASONS.find(([each]) => each.test(text)) ?? [];
  const filled = (template: string): string => (pattern.exec(text)?.[0] ?? '').replace(pattern, template);
  return {
    brief: `cannot scale: ${filled(why)}`,
    summary: `The autoscaler cannot compute a replica count: ${filled(why)}.`,
    fixes: [{ title: filled(fix) }],
  };
}

function metricsServers(world: World, text: string): ObjectRef[] {
  const [, type] = /from (\w+) metrics API/.exec(text) ?? [];
  if (!type) return [];
  const name = `v1beta1.${type === 'resource' ? '' : `${type}.`}metrics.k8s.io`;
  return [world.apiServices.find(({ ref }) => ref.name === name)?.service ?? { kind: 'APIService', name }];
}

function byTable(world: World, autoscaler: AutoscalerFacts): Detection[] {
  const { ref, targets = '', currentReplicas, createdAt, health } = autoscaler;
  const isNew = (world.secondsSince(createdAt) ?? 0) < WARM_UP_SECONDS;
  if (health || isNew || !currentReplicas || !targets.includes('<unknown>')) return [];
  const evidence = [fieldEvidence(autoscaler, ['status'], `Its targets are ${targets}`)];
  return [{ ...worded(''), subject: ref, severity: 'warning', certainty: 'likely', evidence }];
}
