// A refused Service or claim leaves no event: only whoever applied it saw the error. What remains is a quota with no
// room, beside the gap.
import { isCurrentPod } from '../../analysis/current';
import { fieldEvidence } from '../../analysis/evidence';
import { lookUp } from '../../analysis/look-up';
import { PERSISTENT_VOLUMES } from '../../kinds/persistent-volume';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { PodFacts, QuotaFacts } from '../../model/facts';
import type { Evidence } from '../../model/finding';
import type { ObjectRef } from '../../model/ref';
import { fieldsOf } from '../../model/wire';
import { scalarOf } from '../../util/json';
import { parseMilli } from '../../util/quantity';
import { resolveAddress, serviceNamed } from '../../world/address';
import type { World } from '../../world/world';

const SERVICES = /^(?:count\/)?services$/;
const CLAIMS = /^(?:count\/)?persistentvolumeclaims$|^requests\.storage$/;
const HOST = /^(?:\w{1,20}:\/\/)?([a-z][a-z\d.-]{0,252}):\d{1,5}\b|^\w{1,20}:\/\/([a-z][a-z\d.-]{0,252})/;
const NO_CLAIM = /persistentvolumeclaim "([^"]{1,253})" not found/;

interface Gap {
  missing: ObjectRef;
  pod: PodFacts;
  evidence: Evidence[];
}

export function* crowdedOut(world: World, request: RequestEvidence): Iterable<Detection> {
  for (const quota of world.quotas) {
    for (const resource of Object.keys(quota.hard)) {
      const room = (parseMilli(quota.hard[resource]) ?? Infinity) - (parseMilli(quota.used[resource]) ?? 0);
      if (SERVICES.test(resource) && room <= 0)
        yield* describeGaps(world, quota, resource, missingServices(world, quota));
      if (!CLAIMS.test(resource)) continue;
      const gaps = missingClaims(world, quota);
      if (room <= 0) yield* describeGaps(world, quota, resource, gaps);
      else if (gaps[0] && resource === 'requests.storage') {
        const volume = volumeBeyond(world, request, gaps[0].pod, room);
        if (volume) yield* describeGaps(world, quota, resource, gaps, volume);
      }
    }
  }
}

function podsUnder(world: World, { ref }: QuotaFacts): PodFacts[] {
  return world.pods.filter((pod) => pod.ref.namespace === ref.namespace && isCurrentPod(world, pod));
}

/** Programs are often given addresses that they never use, so it takes a workload of that name too. */
function missingServices(world: World, quota: QuotaFacts): Gap[] {
  const { namespace } = quota.ref;
  if (!world.covers('Service', namespace)) return [];
  return podsUnder(world, quota).flatMap((pod) =>
    pod.containers.flatMap(({ env, specPath }) =>
      env.flatMap(({ name, value = '' }, index): Gap[] => {
        const host = HOST.exec(value)?.slice(1).find(Boolean) ?? '';
        const missing = serviceNamed(host, namespace);
        if (!missing || missing.namespace !== namespace || resolveAddress(world, host, namespace)) return [];
        if (!['Deployment', 'StatefulSet'].some((kind) => world.workload({ ...missing, kind }))) return [];
        const text = `${name} of ${world.rolloutOf(pod.ref).name} names ${host}, which has a workload and no Service`;
        return [{ missing, pod, evidence: [fieldEvidence(pod, [...specPath, 'env', index], text)] }];
      }),
    ),
  );
}

function missingClaims(world: World, quota: QuotaFacts): Gap[] {
  return podsUnder(world, quota).flatMap((pod): Gap[] => {
    const said = pod.node ? undefined : world.messagesAbout(pod).find(({ text }) => NO_CLAIM.test(text));
    const missing = { ...pod.ref, kind: 'PersistentVolumeClaim', name: NO_CLAIM.exec(said?.text ?? '')?.[1] ?? '' };
    if (!said || world.object(missing)) return [];
    return [
      {
        missing,
        pod,
        evidence: [{ text: `Pod ${pod.ref.name} waits for claim ${missing.name}`, origin: said.origin }],
      },
    ];
  });
}

/** The claim's size is gone with it. Volumes that were made by hand and still wait for a claim hint at it. */
function volumeBeyond(world: World, request: RequestEvidence, pod: PodFacts, room: number): Evidence | undefined {
  lookUp(world, request, pod.ref, 'PersistentVolume');
  const waiting = world
    .summaries(PERSISTENT_VOLUMES)
    .filter(({ fields }) => fieldsOf(fields.status).phase === 'Available')
    .map((volume) => ({ volume, size: scalarOf(fieldsOf(fieldsOf(volume.fields.spec).capacity).storage) }));
  const [first] = waiting;
  if (!first || waiting.some(({ size }) => (parseMilli(size) ?? 0) < room)) return undefined;
  const text = `Volume ${first.volume.ref.name} waits for a claim, and its ${first.size} is all the room that the quota has, or more`;
  return fieldEvidence(first.volume, ['spec', 'capacity'], text);
}

function describeGaps(world: World, quota: QuotaFacts, resource: string, gaps: Gap[], hint?: Evidence): Detection[] {
  const [gap] = gaps;
  if (!gap) return [];
  const what = `${gap.missing.kind === 'Service' ? 'Service' : 'claim'} ${gap.missing.name}`;
  const figures = `${resource} has ${quota.used[resource] ?? 0} of ${quota.hard[resource]} used`;
  return [
    {
      subject: quota.ref,
      variant: gap.missing.kind,
      affects: gaps.flatMap(({ missing, pod }) => [missing, world.rolloutOf(pod.ref)]),
      tier: 'crowding-quota',
      severity: 'error',
      certainty: hint ? 'possible' : 'likely',
      brief: `quota leaves no room for ${what}`,
      summary: `Quota ${quota.ref.name} ${hint ? 'may have' : 'has probably'} refused ${what}, which is missing: ${figures}.`,
      evidence: [
        fieldEvidence(quota, ['status'], `Quota ${quota.ref.name}: ${figures}`),
        ...gap.evidence,
        ...(hint ? [hint] : []),
      ],
      toSettle: `Apply the ${what} again with --dry-run=server, and read the answer.`,
      fixes: [{ title: `Raise ${resource} in quota ${quota.ref.name}, then apply the ${what} again` }],
    },
  ];
}
