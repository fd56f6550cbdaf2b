import { isIP } from 'node:net';
import type { RequestPath, Target } from '../../core/analysis/request-path/layout';
import type { PathResults, TargetResults } from '../../core/analysis/request-path/results';
import type { FromApiServer } from './from-api-server';
import { testReadiness, testTls } from './protocols';
import type { Address, Vantage } from './vantage';

interface Tests {
  vantage: Vantage;
  outside: FromApiServer;
  /** An outcome may quote the runtime or a program. */
  redact(text: string): string;
  now: number;
}

export async function testPath(tests: Tests, path: RequestPath, targets: readonly Target[]): Promise<PathResults> {
  const { vantage } = tests;
  const { host, service, port } = path;
  const ip = service?.clusterIps.find((each) => isIP(each));
  const [dns, ofService, ofTargets] = await Promise.all([
    host && service ? vantage.lookUp?.(host) : undefined,
    ip && port ? vantage.connect({ ip, port: port.port }) : undefined,
    Promise.all(targets.map((target) => testTarget(tests, path, target))),
  ]);
  const outcomes = ofTargets.flatMap(({ tcp, other, inside, tls, readiness }) => [tcp, other, inside, tls, readiness]);
  for (const each of [dns, ofService, ...outcomes])
    if (each) each.detail = tests.redact(each.detail).replace(/\.$/, '');
  return { dns, service: ofService, targets: ofTargets };
}

async function testTarget({ vantage, outside, now }: Tests, path: RequestPath, target: Target): Promise<TargetResults> {
  const { ip, pod, port, otherPort, readiness } = target;
  if (!port || !isIP(ip)) return { target };
  const at = (number: number): Address => ({ ip, pod, port: number });
  const tcp = (await vantage.connect(at(port))) ?? {
    type: 'unknown',
    detail: 'it is no pod, so only a pod can test it',
  };
  if (tcp.type === 'refused') {
    const [other, inside] = await Promise.all([
      otherPort ? vantage.connect(at(otherPort)) : undefined,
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
