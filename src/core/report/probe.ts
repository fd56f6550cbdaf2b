import { protocolName } from '../analysis/streams/describe';
import { frontOf } from '../analysis/streams/front';
import { deliveryOf, endedOnTime, healthyUpToSeconds, setOf } from '../analysis/streams/measure';
import { isProblem, type Finding } from '../model/finding';
import type { ProbeRecord, Protocol, StreamRecord } from '../model/stream';
import { listed } from '../util/format';

/** Each step of the way to the API server, as a label and its facts. */
export function routeSteps({ route }: ProbeRecord): [label: string, text: string][] {
  if (!route) return [];
  const { server, address, dnsMs, connectMs, tlsMs, tlsVersion, certificate, protocols, roundTripMs } = route;
  const timed = (text: string | undefined, ms: number | undefined): string =>
    [text, ms === undefined ? '' : `${ms} ms`].filter(Boolean).join(', ');
  const steps: [string, string][] = [
    ['Server', server],
    ['DNS', dnsMs === undefined ? 'no name to look up' : timed(address, dnsMs)],
    ['TCP', timed(address, connectMs)],
    ['TLS', timed(tlsVersion ?? 'none', tlsMs)],
    [
      'Certificate',
      certificate ? `${certificate.subject}, issued by ${certificate.issuer}, until ${certificate.expires}` : '',
    ],
    [
      'Protocol',
      `${listed(protocols.map((protocol) => protocolName({ protocol })))}; ${roundTripMs} ms for a round trip`,
    ],
    ['In front', frontOf(route).description],
  ];
  return steps.filter(([, text]) => text);
}

/** What may be said for a route on which nothing was found. Undefined if something was, or nothing is proven. */
export function cleanBill(probe: ProbeRecord, findings: readonly Finding[]): string | undefined {
  if (probe.failure || findings.some((finding) => finding.route === probe.context && isProblem(finding)))
    return undefined;
  const set = setOf(probe);
  const seconds = healthyUpToSeconds(set);
  const isPrompt = (protocol: Protocol): boolean =>
    probe.streams.some(
      (stream) =>
        stream.protocol === protocol && stream.test === 'headers' && deliveryOf(set, stream)?.state === 'prompt',
    );
  if (!probe.route?.protocols.every(isPrompt)) return undefined;
  if (isComplete(probe))
    return seconds > 0
      ? `Watches are healthy: they stayed open for the whole ${seconds} s test.`
      : 'Watches answer at once.';
  const proven = seconds > 0 ? `no fault in the first ${seconds} s` : 'watches answer at once';
  if (probe.state === 'running') return `So far, ${proven}.`;
  const untested = seconds > 0 ? 'Longer watches were not tested' : 'Whether they stay open was not tested';
  return `${probe.state === 'cancelled' ? 'Stopped early' : 'Incomplete'}: ${proven}. ${untested}.`;
}

/** Every route was tested for the whole duration, and has no fault. */
export function areAllClean(probes: readonly ProbeRecord[], findings: readonly Finding[]): boolean {
  return probes.every((probe) => isComplete(probe) && cleanBill(probe, findings));
}

/** It has ended, and its streams reached the age that it set out to test. */
export function isComplete(probe: ProbeRecord): boolean {
  return probe.state !== 'running' && healthyUpToSeconds(setOf(probe)) >= probe.durationSeconds;
}

/** What a probe that has ended could not test. */
export function probeGaps(probe: ProbeRecord): string[] {
  const { state, route, streams, checks, durationSeconds, namespace, failure } = probe;
  if (state === 'running' || durationSeconds === 0 || failure) return [];
  const set = setOf(probe);
  const ofTests = (...tests: string[]): StreamRecord[] => streams.filter(({ test = '' }) => tests.includes(test));
  const untested = (what: string, tried: StreamRecord[], why: string): string | false => {
    const wereDisturbed = tried.some((stream) => stream.ending?.how !== 'refused' && !endedOnTime(set, stream));
    const wasStopped = state === 'cancelled' && !streams.some((stream) => endedOnTime(set, stream));
    const reason = wasStopped ? 'the probe was stopped' : wereDisturbed ? 'their streams ended early' : why;
    return !tried.some((stream) => deliveryOf(set, stream)) && `${what} were not tested: ${reason}`;
  };
  const upgrade = checks.find(({ name }) => name === 'upgrade');
  const gaps = [
    state === 'cancelled' && !isComplete(probe) && `The probe was stopped before it reached ${durationSeconds} s`,
    route?.protocols.length === 1 && 'HTTP/2 was not tested: this route does not offer it, or goes through a proxy-url',
    untested('Large updates', ofTests('large-event'), `no pod was seen in ${namespace}`),
    untested('Small updates', ofTests('small-event', 'late-bookmark'), 'the server sent no bookmark'),
    upgrade && ![101, 200, 400, 426].includes(upgrade.status ?? 0) && `Upgrade was not tested: ${upgrade.detail}`,
  ];
  return gaps.flatMap((gap) => (gap ? [probe.comparedWith ? `${probe.context}: ${gap}` : gap] : []));
}

export function probeJson(probe: ProbeRecord, findings: readonly Finding[]): Record<string, unknown> {
  const { context, namespace, state, durationSeconds, route, checks, streams } = probe;
  const isHealthy = cleanBill(probe, findings) !== undefined;
  return {
    context,
    namespace,
    state,
    durationSeconds,
    healthyUpToSeconds: (isHealthy && healthyUpToSeconds(setOf(probe))) || null,
    route: route && { ...route, front: frontOf(route).products },
    checks,
    streams,
  };
}
