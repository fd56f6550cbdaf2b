import { unescape } from 'node:querystring';

const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443, 'socks5:': 1080, 'socks5h:': 1080 };

export function parseUrl(text: string): URL | undefined {
  return URL.canParse(text) ? new URL(text) : undefined;
}

/** What comes before each API path, as behind Rancher. Empty for most servers. */
export function basePath({ pathname }: URL): string {
  return pathname.replace(/\/$/, '');
}

/** The host has no brackets, even if it is an IPv6 address. */
export function addressOf({ hostname, port, protocol }: URL): { host: string; port: number } {
  return { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || DEFAULT_PORTS[protocol]) };
}

export function accountIn({ username, password }: URL): [user: string, password: string] | undefined {
  return username || password ? [unescape(username), unescape(password)] : undefined;
}

export function basicAuthorization(account: readonly [string, string]): string {
  return `Basic ${Buffer.from(account.join(':')).toString('base64')}`;
}
