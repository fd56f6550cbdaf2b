// The hops at each endpoint: the connection, TLS, and the readiness path.
import type { World } from '../../world/world';
import { tested, untested, type Check, type Fault } from './checks';
import type { RequestPath } from './layout';
import type { TargetResults } from './results';

/** `isExplained`: an earlier hop tells why connections fail. */
export function containerChecks(
  world: World,
  path: RequestPath,
  results: TargetResults,
  isExplained: boolean,
): Check[] {
  const { target, tcp, inside, tls, readiness } = results;
  const { pod, ip, port } = target;
  if (!tcp) return [];
  const who = pod ? `Pod ${pod.ref.name}` : `Endpoint ${ip}`;
  const name = pod?.ref.name ?? ip;
  const subject = pod ? world.rolloutOf(pod.ref) : (path.serviceRef ?? null);
  const isInsideKnown = inside !== undefined && inside.type !== 'unknown' && inside.from !== tcp.from;
  const detail = `${tcp.detail}${isInsideKnown ? `; on the pod’s loopback, by port-forward, ${inside.detail}` : ''}`;
  const connection = connectionFault(results, who);
  const checks = [
    tested(
      'container',
      `${name}:${port}`,
      { ...tcp, detail },
      connection && { ...connection, subject, isSymptom: isExplained },
    ),
  ];
  if (tls) {
    const isPlain = tls.type === 'refused';
    // A load balancer often ends TLS in front of a port that is named for it.
    const isFault = tls.type === 'failed' || (isPlain && path.tls === 'needed');
    const fault: Fault = {
      cause: isPlain ? 'service.port-mismatch' : 'route.missing-tls',
      subject,
      summary: `${who} ${tls.detail}, on port ${port}.`,
      fix: {
        title: isPlain
          ? 'Call it by http://, or on its port for TLS'
          : 'Renew its certificate, or call it by a name in it',
      },
    };
    checks.push(tested('tls', name, isPlain && !isFault ? { ...tls, type: 'ok' } : tls, isFault ? fault : undefined));
  }
  if (readiness) {
    const fault: Fault = {
      cause: 'probe.readiness-failing',
      subject,
      certainty: target.isReady ? 'likely' : 'confirmed',
      summary: `${who} fails its readiness path: ${readiness.detail}.`,
      fix: { title: 'Read its log' },
    };
    // The kubelet may send headers that this request lacks.
    const isFault = (readiness.status ?? 0) >= (target.isReady ? 500 : 400);
    const isAnswer = readiness.type === 'failed' && !isFault;
    const outcome = isAnswer
      ? { ...readiness, type: 'ok' as const, detail: `${readiness.detail}, though the kubelet finds it ready` }
      : readiness;
    checks.push(tested('readiness', name, outcome, isFault ? fault : undefined));
  } else if (pod && tcp.type === 'ok') checks.push(untested('readiness', name, 'it has no readiness probe by HTTP'));
  return checks;
}

function connectionFault(
  { target: { ip, port }, tcp, inside }: TargetResults,
  who: string,
): Omit<Fault, 'subject'> | undefined {
  if (tcp?.type === 'dropped')
    return {
      cause: 'network.policy-blocks',
      certainty: 'possible',
      summary: `Packets to ${ip}:${port} are dropped, and no NetworkPolicy that was read denies them.`,
      fix: { title: 'Look for a policy of the network plugin’s own, a firewall, or a fault between the nodes' },
      toSettle: 'Trace from a pod on the same node as the endpoint.',
    };
  if (tcp?.type !== 'refused') return undefined;
  if (inside?.type === 'ok')
    return {
      cause: 'container.listens-on-loopback',
      summary: `${who} answers on port ${port} from inside, and refuses it at ${ip}: it listens only on loopback.`,
      fix: { title: `Make it listen on 0.0.0.0:${port}` },
    };
  const isClosed = inside?.type === 'refused';
  return {
    cause: 'service.bad-endpoint',
    certainty: isClosed ? 'confirmed' : 'likely',
    summary: isClosed ? `${who} does not listen on port ${port}.` : `${who} refuses connections on port ${port}.`,
    fix: { title: `Make it listen on port ${port}, or send the traffic to the port or the pods that serve it` },
    toSettle:
      isClosed || !inside ? undefined : `It may listen only on loopback, which was not tested: ${inside.detail}.`,
  };
}
