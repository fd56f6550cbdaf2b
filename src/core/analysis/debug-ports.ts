// What a container's spec says of attaching a debugger to it.
import type { ContainerFacts } from '../model/facts';
import { DEBUG_PORTS, type Runtime } from '../model/runtime';

const ADDRESS = String.raw`(?:\S*:)?(\d{2,5})\b`;
const OPENS: Record<Runtime, RegExp> = {
  node: new RegExp(String.raw`--inspect(?:-brk|-wait)?(?![\w-])(?:=${ADDRESS})?`),
  python: new RegExp(String.raw`\bdebugpy\b.{0,200}?--listen[ =]${ADDRESS}`),
  go: new RegExp(String.raw`\bdlv\b.{0,200}?(?:--listen|\s-l)[ =]${ADDRESS}`),
  java: new RegExp(String.raw`jdwp\S{0,200}?address=(?:[^\s,]*:)?(\d{2,5})\b`),
};

/** By its command and its variables, or else by a declared port that has a runtime's usual number. */
export function debugListenerOf({
  commandLine,
  env,
  ports,
}: ContainerFacts): { runtime: Runtime; port: number } | undefined {
  const words = [...commandLine, ...env.map(({ value }) => value)].join(' ');
  const runtimes = Object.keys(OPENS) as Runtime[];
  for (const runtime of runtimes) {
    const match = OPENS[runtime].exec(words);
    if (match) return { runtime, port: Number(match[1] ?? DEBUG_PORTS[runtime]) };
  }
  // Other programs use these numbers too.
  const declared = ports.filter(({ name = 'debug' }) => /debug|inspect|jdwp|dlv|delve/.test(name));
  const runtime = runtimes.find((each) => declared.some(({ port }) => port === DEBUG_PORTS[each]));
  return runtime && { runtime, port: DEBUG_PORTS[runtime] };
}

/** The soonest that its liveness probe can kill it, once it is paused. The kernel answers a TCP probe for it. */
export function secondsUntilKilled({ probes: { liveness } }: ContainerFacts): number | undefined {
  if (!liveness || liveness.type === 'tcp') return undefined;
  return (liveness.failureThreshold - 1) * liveness.periodSeconds + liveness.timeoutSeconds;
}
