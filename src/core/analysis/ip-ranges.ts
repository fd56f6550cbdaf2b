import ipaddr from 'ipaddr.js';

export function isInRange(ip: string, cidr: string): boolean {
  // Parsing is slow, and a node's range is nearly always a /24.
  if (cidr.endsWith('.0/24')) return ip.startsWith(cidr.slice(0, -'0/24'.length));
  if (!isSameFamily(ip, cidr) || !ipaddr.isValid(ip) || !ipaddr.isValidCIDR(cidr)) return false;
  return ipaddr.parse(ip).match(ipaddr.parseCIDR(cidr));
}

export function isSameFamily(a: string, b: string): boolean {
  return a.includes(':') === b.includes(':');
}

/** Close enough to come from one pool: CNIs hand each node blocks from anywhere in it. */
export function isNearby(ip: string, addressOrCidr: string, ipv4Bits = 16): boolean {
  const [address = ''] = addressOrCidr.split('/');
  return isInRange(ip, `${address}/${address.includes(':') ? 48 : ipv4Bits}`);
}
