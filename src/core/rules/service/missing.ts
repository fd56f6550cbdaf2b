import { POD_EFFECTS } from '../../analysis/active-matches';
import { callerOf, failedCalls, type Call } from '../../analysis/calls/failed-calls';
import { absentService, missedService } from '../../analysis/calls/missing-service';
import {
  allSettings,
  changeOf,
  serviceOf,
  settingEvidence,
  settingsOf,
  type Setting,
} from '../../analysis/calls/settings';
import type { Detection } from '../../model/detection';
import type { PodFacts, ServiceFacts } from '../../model/facts';
import type { Fix } from '../../model/finding';
import { refKey, sameRef, slashName, type ObjectRef } from '../../model/ref';
import { nearestName } from '../../util/nearest-name';
import { TELEMETRY } from '../../patterns/telemetry';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { correct } from './correct-setting';

/** Short names are all alike, and a replica is often optional. */
const NO_SLIP = /^.{1,4}$|-(?:replicas?|ro|read|slave)$/;
/** What tells two instances of one product apart. */
const ROLE =
  /^(?:caches?|queues?|sessions?|sentinel|jobs|workers?|broker|pubsub|events|locks?|ratelimit|analytics|reporting|audit|archive|backup|standby|secondary|fallback|canary|preview|shadow|admin|metrics)$/;
/** An address that a pod has served this long without is one that it can do without. */
const SERVED_SECONDS = 3600;

export const missing: Rule = {
  cause: 'service.missing',
  about: {
    when: 'A container fails to reach a name that no Service has. With no log, an address in env counts if a Service nearly has that name and port, if a workload of that name has no Service, or if the last rollout changed it from one that exists.',
    notFor:
      'Names outside the cluster, or an optional dependency that was never deployed, such as `redis-cache` beside `redis` in a ready pod.',
  },
  explains: POD_EFFECTS,
  *detect(world) {
    const reported = new Set<string>();
    for (const call of failedCalls(world)) {
      const service = missedService(world, call);
      if (!service || !matters(world, call, service)) continue;
      reported.add(refKey(service));
      yield { ...describe(world, service, call.address?.port, call.setting, call), ...callerOf(call) };
    }
    for (const setting of allSettings(world)) {
      const { variable, address, pod } = setting;
      const service = variable && absentService(world, address.host, pod.ref.namespace);
      if (
        service &&
        !reported.has(refKey(service)) &&
        world.covers('Service', service.namespace) &&
        isSlip(world, setting, service)
      )
        yield describe(world, service, address.port, setting);
    }
  },
};

function matters(world: World, { isFatal, persists, setting, pod, address }: Call, service: ObjectRef): boolean {
  if (isFatal || (setting && isSlip(world, setting, service))) return true;
  if (TELEMETRY.test(service.name)) return false;
  return !pod || (persists && !!(setting ?? namesake(world, service) ?? nearest(world, service, address?.port)));
}

function isSlip(world: World, setting: Setting, service: ObjectRef): boolean {
  const { pod, container, address } = setting;
  const before = changeOf(world, setting)?.before?.split(/[^a-z\d-]/) ?? [];
  if (before.some((name) => world.service({ ...service, name }))) return true;
  const namedAlike = namesake(world, service);
  if (namedAlike && !sameRef(world.rolloutOf(namedAlike.ref), world.rolloutOf(pod.ref))) return true;
  const near =
    TELEMETRY.test(service.name) || NO_SLIP.test(service.name) ? undefined : nearest(world, service, address.port);
  // Beside the address of `db`, that of `db-replica` is no slip.
  if (!near || settingsOf(pod, container).some((each) => serviceOf(world, each) === near)) return false;
  return !pod.ready || !isSibling(world, setting, service.name, near.ref.name);
}

/** The name is the other's with a word added or another number, and is meant as it stands. */
function isSibling(world: World, { pod, variable }: Setting, name: string, other: string): boolean {
  if (name.replace(/\d+/g, '0') === other.replace(/\d+/g, '0')) return true;
  const words = name.split('-');
  const shared = other.split('-');
  if (!shared.every((word) => words.includes(word))) return false;
  const ofVariable = variable?.name.toLowerCase().split('_').slice(0, -1) ?? [];
  const isMeant = (word: string): boolean => ROLE.test(word) || (word !== 'service' && ofVariable.includes(word));
  return (
    words.some((word) => !shared.includes(word) && isMeant(word)) ||
    (world.secondsSince(pod.readyChangedAt) ?? 0) > SERVED_SECONDS
  );
}

function nearest(world: World, { name, namespace }: ObjectRef, port: number | undefined): ServiceFacts | undefined {
  const fitting = world.services.filter(
    ({ ref, ports }) => ref.namespace === namespace && (!port || ports.some((each) => each.port === port)),
  );
  const names = fitting.map(({ ref }) => ref.name);
  const near = nearestName(name, names) ?? names.find((each) => name.startsWith(`${each}-`));
  return fitting.find(({ ref }) => ref.name === near);
}

/** A pod of the Deployment that has the name. */
function namesake(world: World, service: ObjectRef): PodFacts | undefined {
  return world.podsOf({ ...service, kind: 'Deployment' })[0];
}

function describe(
  world: World,
  service: ObjectRef,
  port: number | undefined,
  setting?: Setting,
  call?: Call,
): Detection {
  const { name, namespace } = service;
  const isListed = world.covers('Service', namespace);
  const backend = namesake(world, service);
  const near = backend ? undefined : nearest(world, service, port)?.ref.name;
  const elsewhere = world.services.find(({ ref }) => ref.name === name)?.ref.namespace;
  const right = near ?? (elsewhere && setting?.address.host === name ? `${name}.${elsewhere}` : undefined);
  const hint = near ? `; the nearest name is "${near}"` : elsewhere ? `; namespace ${elsewhere} has one` : '';
  return {
    subject: setting?.pod.ref ?? null,
    container: setting?.container.name,
    variant: name,
    severity: 'warning',
    tier: 'secondary',
    certainty: call && isListed ? 'confirmed' : 'likely',
    brief: `no Service ${name}`,
    summary: `${setting?.variable ? `${setting.variable.name} names` : 'A container calls'} "${name}", but ${namespace ? `namespace ${namespace}` : 'its namespace'} ${isListed ? 'has' : 'seems to have'} no such Service${hint}.`,
    evidence: [...(call?.evidence ?? []), ...(setting ? settingEvidence(world, setting) : [])],
    toSettle: isListed ? undefined : 'List the Services: kubectl get services -A',
    fixes: [
      ...(setting ? correct(world, setting, name, right) : []),
      backend ? expose(world, backend, port) : { title: `Create the Service ${name}, or correct the address` },
    ],
  };
}

function expose(world: World, backend: PodFacts, called: number | undefined): Fix {
  const owner = world.rolloutOf(backend.ref);
  const served = backend.containers.flatMap(({ ports }) => ports.map(({ port }) => port));
  const port = called ?? served[0];
  const target = served.find((each) => each === port) ?? served[0];
  return {
    title: `Create a Service for ${slashName(owner)}`,
    actions: port ? [{ type: 'expose', target: owner, port, targetPort: target ?? port }] : undefined,
  };
}
