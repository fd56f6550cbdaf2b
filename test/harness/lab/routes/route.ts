/** A way to an API server, on a loopback port of its own. */
export interface Route {
  url: string;
  stop(): Promise<void>;
}

export const loopbackUrl = (port: number) => `https://127.0.0.1:${port}`;

/** Routes lead only to loopback, because a lab without namespaces could reach anything. */
export function upstreamPort(url: string): number {
  const { hostname, port } = new URL(url);
  if (hostname !== '127.0.0.1' || !port) throw new Error(`A route leads to https://127.0.0.1:PORT, not to ${url}.`);
  return Number(port);
}
