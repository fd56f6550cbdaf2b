import { BlockList, isIP } from 'node:net';
import { domainToASCII } from 'node:url';
import { InputError } from '../../core/model/input-error';
import type { EditorSettings } from '../../core/model/login';
import { variable } from '../auth/environment';
import { addressOf, parseUrl } from './urls';

export interface Proxy {
  url: URL;
  /** The field, setting or variable that chose it. */
  source: string;
}

export const PROXY_SCHEMES = 'an http, https or socks5 URL';
const NEVER_PROXIED = ['127.0.0.0/8', '::1'];

export function proxyAt(address: string, source: string): Proxy | undefined {
  const url = parseUrl(address);
  return url?.hostname && /^(?:https?|socks5h?):$/.test(url.protocol) ? { url, source } : undefined;
}

/** VS Code's setting, or else the environment's proxy, by the rules of Go and so of kubectl. */
export function proxyFor(target: URL, env = process.env, editor?: EditorSettings): Proxy | undefined {
  const read = (name: string): string => variable(name, env) || variable(name.toLowerCase(), env) || '';
  const name = target.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const [source, address] = editor?.proxy ? ['http.proxy', editor.proxy] : [name, read(name)];
  if (!address) return undefined;
  const { host, port } = addressOf(target);
  const exempt = [...NEVER_PROXIED, ...read('NO_PROXY').split(','), ...(editor?.noProxy ?? [])];
  if (host === 'localhost' || exempt.some((rule) => covers(rule.trim().toLowerCase(), host, port))) return undefined;
  const proxy = proxyAt(address.includes('://') ? address : `http://${address}`, source);
  // Going direct instead would pass the proxy by without a word.
  if (!proxy) throw new InputError(`${source} must be ${PROXY_SCHEMES}`);
  return proxy;
}

function covers(rule: string, host: string, port: number): boolean {
  if (rule === '*') return true;
  const [, network, bits] = /^(.+)\/(\d{1,3})$/.exec(rule) ?? [];
  if (network) return isInNetwork(host, network, Number(bits));
  const [, name = rule, onlyPort] = isIP(rule) ? [] : (/^\[?(.*?)\]?:(\d+)$/.exec(rule) ?? []);
  if (onlyPort && Number(onlyPort) !== port) return false;
  if (isIP(name)) return isInNetwork(host, name);
  const domain = domainToASCII(name.replace(/^\*?\./, ''));
  if (!domain || isIP(host)) return false;
  return host.endsWith(`.${domain}`) || (host === domain && !/^\*?\./.test(name));
}

function isInNetwork(host: string, network: string, bits?: number): boolean {
  const family = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 4 ? 'ipv4' : 'ipv6');
  const allBits = isIP(network) === 4 ? 32 : 128;
  if (!isIP(host) || !isIP(network) || (bits ?? 0) > allBits) return false;
  const list = new BlockList();
  list.addSubnet(network, bits ?? allBits, family(network));
  return list.check(host, family(host));
}
