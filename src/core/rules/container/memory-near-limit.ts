import { containerWords } from '../../analysis/container-words';
import { changesIn, fieldEvidence, usageEvidence } from '../../analysis/evidence';
import { failedRuns, wasOomKilled } from '../../analysis/failed-runs';
import { isRelaxation } from '../../analysis/rollouts/changes';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import { amountOf, podUsages, readings, type Reading } from '../../analysis/usage/readings';
import { busiest, raiseLimit, withHeadroom } from '../../fixes/limits';
import type { Detection } from '../../model/detection';
import type { ContainerFacts } from '../../model/facts';
import { sameRef } from '../../model/ref';
import { amountText, percent } from '../../util/amount';
import { duration } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

/** Of the limit. `brim` leaves too little even for a runtime that sizes itself. */
const NEAR = { workingSet: 0.9, withoutCache: 0.8, brim: 0.98 };
/** A container that has lasted this long is more likely level than growing. */
const LONG_RUNNING_SECONDS = 86_400;
/** Settings that size a heap or a cache. */
const SIZING =
  /-Xm[sx]\d|RAMPercentage|GOMEMLIMIT|max[-_]old[-_]space[-_]size|GCHeapHardLimit|--maxmemory|\bjava -|\bJAVA_/;
/** Images and programs that fill the heap or the cache that they have. */
const FILLS_ITS_SHARE =
  /(?<![a-z])(?:java|jdk|jre|openjdk|temurin|corretto|tomcat|kafka|elasticsearch|opensearch|cassandra|mysqld?|mariadb|mongo(?:db?)?|memcached|varnishd?)(?![a-z]|.(?:exporter|client))/i;

export const memoryNearLimit: Rule = {
  cause: 'container.memory-near-limit',
  about: {
    when: 'A container’s working set is 90% of its limit or more, by the [usage](changes.md#usage-against-limits) that was read. A warning, but `info` if much of it is file cache, or if it has 2% to spare and has run for a day or keeps a heap or cache of a set size, unless it was killed before',
    notFor: 'A container with no limit, or one that is being killed for it already',
  },
  tier: 'secondary',
  detect: (world) => readings(world).flatMap((reading) => describe(world, reading) ?? []),
};

function describe(world: World, reading: Reading): Detection | undefined {
  const { pod, container, workingSetBytes: used = 0 } = reading;
  const limit = amountOf(container.limits.memory);
  if (!limit || used < limit * NEAR.workingSet || isKilledElsewhere(world, reading)) return undefined;
  const held = heldBytes(world, reading);
  const wasKilled = container.lastTermination?.reason === 'OOMKilled';
  const isCache = held !== undefined && held < limit * NEAR.withoutCache;
  const isByDesign = sizesItself(container) && (held ?? 0) < limit * NEAR.brim;
  const upSeconds = (container.state?.type === 'running' && world.secondsSince(container.state.startedAt)) || 0;
  const hasLasted = upSeconds >= LONG_RUNNING_SECONDS && (held ?? used) < limit * NEAR.brim;
  const excuse = isCache
    ? ', but much of that is file cache, which the kernel takes back'
    : isByDesign
      ? ', which may be by design: its runtime keeps a heap or cache of a set size'
      : hasLasted && `, but it has run for ${duration(upSeconds)} without being killed`;
  const isCalm = !!excuse && !wasKilled;
  const step = stepThatBrought(world, pod, (change) => change.label.endsWith('memory limit') && !isRelaxation(change));
  const share = percent(used / limit);
  const path = [...container.statusPath, 'lastState', 'terminated'];
  return {
    subject: pod.ref,
    container: container.name,
    severity: isCalm ? 'info' : 'warning',
    certainty: held === undefined ? 'likely' : 'confirmed',
    brief: `memory at ${share} of ${container.limits.memory}`,
    summary: `${containerWords(container.name)} uses ${amountText('memory', used)}, ${share} of its memory limit of ${container.limits.memory}${isCalm ? excuse : ', at which it will be killed'}.`,
    evidence: [
      usageEvidence(
        `In pod ${pod.ref.name} its working set is ${amountText('memory', used)}${held === undefined ? '' : `, of which the kernel cannot take back ${amountText('memory', Math.min(held, used))}`}`,
      ),
      fieldEvidence(pod, [...container.specPath, 'resources', 'limits'], `Memory limit: ${container.limits.memory}`),
      ...(wasKilled ? [fieldEvidence(pod, path, 'Its last run ended as OOMKilled')] : []),
      ...changesIn(step, 'resources', container.name),
    ],
    toSettle:
      held === undefined ? 'The working set includes some file cache. Its memory.stat shows how much.' : undefined,
    measured: { usedBytes: used, limitBytes: limit },
    fixes: isCalm
      ? []
      : [
          raiseLimit(world, pod, container, {
            resource: 'memory',
            raised: withHeadroom('memory', busiest(world, pod, container, 'memory')?.used),
            detail: 'That is half as much again as it uses. If its use keeps growing, look for a leak.',
          }),
        ],
  };
}

/** The kill's finding gives the figures. */
function isKilledElsewhere(world: World, { pod, name }: Reading): boolean {
  return failedRuns(world).some(
    (run) =>
      wasOomKilled(run) && run.container.name === name && sameRef(world.rolloutOfPod(run.pod), world.rolloutOfPod(pod)),
  );
}

/** What the kernel cannot take back. Shared memory and files in a memory-backed emptyDir stay, and are not in the RSS. */
function heldBytes(world: World, reading: Reading): number | undefined {
  const { pod, container, workingSetBytes = 0, rssBytes, activeFileBytes } = reading;
  if (activeFileBytes !== undefined) return Math.max(0, workingSetBytes - activeFileBytes);
  const isInMemory = (volume: string): boolean =>
    container.mounts.some((mount) => mount.volume === volume && !mount.readOnly) &&
    !!pod.emptyDirs?.some((each) => each.name === volume && each.isInMemory);
  const files = (podUsages(world).get(pod)?.volumes ?? []).filter(({ name }) => isInMemory(name));
  return rssBytes === undefined ? undefined : files.reduce((sum, { usedBytes = 0 }) => sum + usedBytes, rssBytes);
}

function sizesItself({ image = '', commandLine, env }: ContainerFacts): boolean {
  const settings = [...commandLine, ...env.map(({ name, value = '' }) => `${name}=${value}`)];
  return FILLS_ITS_SHARE.test(`${image} ${commandLine[0] ?? ''}`) || SIZING.test(settings.join(' '));
}
