// What can be told of a `rollout status` without a trace.
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import { disconnectLogOf } from './disconnect-log';
import { Lines, linesShowing, type Line } from './lines';
import { commandLine } from './requests';
import { anyOf } from './wordings';

const COMMAND = messagePattern(/^\s{0,8}(?:time )?(?:kubectl|oc) (?:\S{1,200} ){0,8}rollout status\b/);
const DONE = messagePattern(/successfully rolled out|roll out complete|rolling update complete/);
export const NOT_DONE = anyOf(
  /Waiting for (?:deployment|daemon set|rollout|statefulset|partitioned|\d)/,
  /error: timed out waiting|exceeded its progress deadline|Error from server|[Cc]onnect(?:ion)? to the server/,
);
const PROXY_CONFIG = anyOf(
  /use-http2|http2-max-|proxy-(?:read-timeout|buffering)|nginx\.ingress\.kubernetes\.io\//,
  /proxy_(?:pass|buffering|read_timeout) |listen .{1,60} http2|alpn h2/,
);
/** Longer than a slow login. */
const LATE_MS = 25_000;

/** The rollout was done at the first look, and `time` says that the command went on long after. */
export function lateExits(world: World): { line: Line; ms: number }[] {
  const waits = Lines.showing(world, NOT_DONE);
  return linesShowing(world, DONE).flatMap(({ message: { section } }) => {
    const elapsed = disconnectLogOf(world).traces.elapsed(section);
    const isAlone = /^[^;&|]*\brollout status\b[^;&|]*$/.test(section?.command ?? '');
    // Its line, and the three of `time`.
    const saidNoMore = waits.of(section).length === 0 && (section?.lines ?? 0) <= 4;
    return elapsed && elapsed.ms >= LATE_MS && isAlone && saidNoMore ? [elapsed] : [];
  });
}

/** Commands with none of their usual output, in a text that also holds a proxy's configuration. */
export function silentWaits(world: World): { command: Line; proxyConfig: Line }[] {
  const [proxyConfig] = linesShowing(world, PROXY_CONFIG);
  if (!proxyConfig) return [];
  const output = Lines.showing(world, DONE, NOT_DONE);
  const prompted = (world.observations.sections ?? []).flatMap((section) => commandLine(section) ?? []);
  return [...prompted.filter(({ text }) => COMMAND.test(text)), ...linesShowing(world, COMMAND)]
    .filter((command) => !output.after(command))
    .map((command) => ({ command, proxyConfig }));
}
