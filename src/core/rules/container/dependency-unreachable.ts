import { POD_EFFECTS } from '../../analysis/active-matches';
import { isDown } from '../../analysis/calls/backends';
import { addressText } from '../../analysis/calls/connection-errors';
import { isDnsFailure } from '../../analysis/calls/dns';
import { callerOf, failedCalls, isOrdinaryWait, suspectSettings, type Call } from '../../analysis/calls/failed-calls';
import { missedService } from '../../analysis/calls/missing-service';
import { changeOf, serviceMeant, settingEvidence } from '../../analysis/calls/settings';
import { containerWords } from '../../analysis/container-words';
import { lookUp, visit } from '../../analysis/look-up';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import { rollBack } from '../../fixes/common';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { ObjectRef } from '../../model/ref';
import { backendsOf, resolveAddress } from '../../world/address';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

export const dependencyUnreachable: Rule = {
  cause: 'container.dependency-unreachable',
  about: {
    when: 'A container’s log says that it cannot connect to something, or an init container waits for an empty Service. The finding follows the address to its Service and pods, in any namespace.',
    notFor:
      'Retries that a ready pod got over, the API server, or a pasted line that names neither a pod nor a server.',
    isSymptom: true,
  },
  explains: POD_EFFECTS,
  followsOutage: true,
  detect(world, request) {
    const calls = failedCalls(world);
    for (const { subject, address, isFatal } of calls)
      if (subject && address && isFatal) follow(world, request, subject, address.host);
    // A log often gives only an IP, or no address at all.
    for (const { pod, address } of suspectSettings(world)) follow(world, request, pod.ref, address.host);
    return calls.flatMap((call) =>
      missedService(world, call) || isDnsFailure(world, call) ? [] : describe(world, call),
    );
  },
};

/** Has the namespace read that an address leads to. */
function follow(world: World, request: RequestEvidence, caller: ObjectRef, host: string): void {
  const target = resolveAddress(world, host, caller.namespace);
  const namespace = (target?.ref ?? serviceMeant(host, caller.namespace))?.namespace;
  if (!namespace || namespace === caller.namespace) return;
  if (lookUp(world, request, caller, 'Service', namespace) && target) visit(world, request, caller, namespace);
}

function describe(world: World, call: Call): Detection {
  const { address, way, service, target, setting, pod, container, isFatal, persists, message } = call;
  const name = target ? world.rolloutOf(target.ref).name : address ? addressText(address) : 'a dependency';
  const where = target && address ? `${target.ref.kind} ${target.ref.name} at ${addressText(address)}` : name;
  const isEmpty = !!service && isDown(world, service, pod);
  const reliesOn: ObjectRef[] = service
    ? isEmpty
      ? backendsOf(world, service.ref)
      : [service.ref]
    : target
      ? [target.ref]
      : [];
  const step = setting && changeOf(world, setting) ? stepThatBrought(world, pod) : undefined;
  return {
    ...callerOf(call),
    variant: name,
    onlyAsEffect: !message || isOrdinaryWait(world, call) || (!isFatal && !(persists && (service || !pod))),
    certainty: message ? 'confirmed' : 'likely',
    brief: isEmpty ? `waiting on ${name}` : `cannot reach ${name}`,
    summary: `${containerWords(container)} cannot reach ${where}${way ? `: ${way.how}` : ''}.`,
    evidence: [...call.evidence, ...(setting ? settingEvidence(world, setting) : [])],
    toSettle: service
      ? `Check that the pods behind ${name} listen on its targetPort, on every interface, and that no policy blocks the way.`
      : 'Find what should answer there (kubectl get services,pods -A -o wide), and try it from this pod.',
    reliesOn,
    fixes: [...rollBack(world, step), { title: `Bring ${name} up, or correct the address` }],
  };
}
