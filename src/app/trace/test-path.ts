import { isIP } from 'node:net';
import { hasMeshProxy } from '../../core/analysis/calls/served-ports';
import type { RequestPath, Target } from '../../core/analysis/request-path/layout';
import type { Outcome, PathResults, TargetResults } from '../../core/analysis/request-path/results';
import type { PodFacts } from '../../core/model/facts';
import type { FromApiServer } from './from-api-server';
import { testReadiness, testTls } from './protocols';
import type { Address, Vantage } from './vantage';

interface Tests {
  vantage: Vantage;
  outside: FromApiServer;
  caller?: PodFacts;
  /** An outcome may quote the runtime or a program. */
  redact(text: string): string;
  now: number;
}

export async function testPath(tests: Tests, path: RequestPath, targets: readonly Target[]): Promise<PathResults> {
  const { vantage } = tests;
  const { host, service, port } = path;
  const ip = service?.clusterIps.find((each) => isIP(each));
  const [dns, ofService, ofTargets] = await Promise.all([
    host && (service || !path.serviceRef) ? vantage.lookUp?.(host) : undefined,
    ip && port ? connect(tests, { ip, port: port.port }) : undefined,
    Promise.all(targets.map((target) => testTarget(tests, path, target))),
  ]);
  const outcomes = ofTargets.flatMap(({ tcp, other, inside, tls, readiness }) => [tcp, other, inside, tls, readiness]);
  for (const each of [dns, ofService, ...outcomes])
    if (each) each.detail = tests.redact(each.detail).replace(/\.$/, '');
  return { dns, service: ofService, targets: ofTargets };
}

async function testTarget(tests: Tests, path: RequestPath, target: Target): Promise<TargetResults> {
  const { vantage, outside, now } = tests;
  const { ip, pod, port, otherPort, readiness } = target;
  if (!port || !isIP(ip)) return { target };
  const at = (number: number): Address => ({ ip, pod, port: number });
  const tcp = (await connect(tests, at(port))) ?? {
    type: 'unknown',
    detail: 'it is no pod, so only a pod can test it',
  };
  if (tcp.type === 'refused') {
    const [other, inside] = await Promise.all([
      otherPort ? connect(tests, at(otherPort), true) : undefined,
      pod && outside.connectInside(pod.ref, port),
    ]);
    return { target, tcp, other, inside };
  }
  if (tcp.type === 'dropped') return { target, tcp };
  const [forTls, forGet] = [path.tls && vantage.dial(at(port)), readiness && vantage.dial(at(readiness.port))];
  const [tls, answer] = await Promise.all([
    forTls && testTls(forTls, path.tls === 'needed' ? path.host : undefined, now),
    forGet && readiness && testReadiness(forGet, ip, readiness),
  ]);
  return { target, tcp, tls, readiness: answer };
}

/** A mesh's proxy takes every connection, so only the pod's own loopback shows whether anything listens. */
async function connect(
  { vantage, outside, caller }: Tests,
  address: Address,
  isInsideEnough = false,
): Promise<Outcome | undefined> {
  const outcome = await vantage.connect(address);
  if (outcome?.type !== 'ok' || ![caller, address.pod].some(hasMeshProxy)) return outcome;
  const inside = address.pod && (await outside.connectInside(address.pod.ref, address.port));
  if (inside?.type === 'refused' || (inside && isInsideEnough)) return inside;
  const listens = inside?.type === 'ok' ? 'something listens in the pod, but ' : '';
  return {
    type: 'unknown',
    detail: `${listens}a mesh’s proxy takes every connection, and its own rules are not tested`,
  };
}
