// By seconds: the products that end a stream then, unless told otherwise.

export const IDLE_DEFAULTS: Partial<Record<number, string>> = {
  50: 'HAProxy’s sample configuration',
  60: 'nginx, ingress-nginx, and AWS’s classic and application load balancers',
  240: 'Azure’s load balancer',
  300: 'Envoy',
  350: 'AWS’s network load balancer and NAT gateway',
  600: 'nginx’s stream module',
};

const LIFETIME_DEFAULTS: Partial<Record<number, string>> = {
  15: 'Envoy’s route timeout',
  30: 'Google Cloud’s application load balancer',
};

/** The default that a length read from text is, give or take a start-up and a reconnection. */
export function usualTimeout(ms: number, isBusy = false): { seconds: number; products: string } | undefined {
  const [seconds, products] =
    Object.entries(isBusy ? LIFETIME_DEFAULTS : IDLE_DEFAULTS).find(
      ([usual]) => ms >= Number(usual) * 1000 - 1000 && ms <= Number(usual) * 1000 + 3000,
    ) ?? [];
  return products ? { seconds: Number(seconds), products } : undefined;
}
