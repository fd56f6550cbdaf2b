import { randomInt } from 'node:crypto';
import { networkInterfaces } from 'node:os';
import { network, readDescription } from '../description';
import type { Lab } from '../lab';
import { run } from '../system/run';
import { programPath } from '../tools/install';
import { routeTools } from '../tools/packages';
import { type Route, upstreamPort } from './route';
import { passOn, startTcpRelay } from './tcp-relay';

export interface DroppingRoute extends Route {
  /** Drops every packet, of old connections and new. */
  dropAll(): Promise<void>;
  /** Undoes `dropAll`. Connections that neither side gave up on go on when TCP next retransmits. */
  restore(): Promise<void>;
}

/** A relay whose clients' packets nftables drops in silence: with `idleSeconds`, once idle for that long. */
export async function startDroppingRoute(
  lab: Lab,
  { idleSeconds, upstream = lab.server }: { idleSeconds?: number; upstream?: string } = {},
): Promise<DroppingRoute> {
  requireOwnNetwork(lab);
  const relay = await startRelayApart(upstream);
  const port = upstreamPort(relay.url);
  const table = `ip route_${port}`;
  const inbound = `iif lo tcp dport ${port}`;
  const outbound = `iif lo tcp sport ${port}`;
  const chain = (name: string) => `add chain ${table} ${name} { type filter hook input priority 0; }`;
  const rules = (name: string, ...lines: string[]) => lines.map((line) => `add rule ${table} ${name} ${line}`);
  const dropRest = [`${inbound} drop`, `${outbound} drop`];
  // Adding first makes the deletion succeed whether or not the table is there.
  const removal = [`add table ${table}`, `delete table ${table}`];

  // As in a NAT: only a SYN makes an entry, any packet renews it, and packets without one vanish.
  const forgetIdle = (seconds: number) => [
    `add set ${table} flows { type inet_service; flags dynamic,timeout; timeout ${Math.round(seconds * 1000)}ms; }`,
    chain('idle'),
    ...rules(
      'idle',
      `${inbound} tcp flags & (syn | ack) == syn update @flows { tcp sport } accept`,
      `${inbound} tcp sport @flows update @flows { tcp sport } accept`,
      `${outbound} tcp dport @flows update @flows { tcp dport } accept`,
      ...dropRest,
    ),
  ];

  try {
    await nft(...removal, `add table ${table}`, chain('hole'), ...(idleSeconds ? forgetIdle(idleSeconds) : []));
  } catch (error) {
    await relay.stop();
    throw error;
  }
  let stopping: Promise<void> | undefined;
  return {
    url: relay.url,
    dropAll: () => nft(...rules('hole', ...dropRest)),
    restore: () => nft(`flush chain ${table} hole`),
    // The rules go while the port is still ours.
    stop: () => (stopping ??= nft(...removal).finally(() => relay.stop())),
  };
}

async function nft(...commands: string[]): Promise<void> {
  // As an argument, because nft cannot read from the socket that Node gives it as standard input.
  await run(programPath(routeTools, 'nft'), [commands.join('\n')]);
}

function requireOwnNetwork(lab: Lab): void {
  const inside = networkInterfaces().uplink?.some(({ address }) => address === network.nodeIp);
  if (readDescription(lab.stateDir).isolation === 'loopback' || !inside) {
    throw new Error("Packets are dropped only in a lab's own network namespace, and this process is not in one.");
  }
}

/** Below the ports that the kernel hands out, so that rules left by a killed test can hit nothing else. */
async function startRelayApart(upstream: string): Promise<Route> {
  for (;;) {
    try {
      return await startTcpRelay(upstream, passOn, randomInt(20_000, 30_000));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    }
  }
}
