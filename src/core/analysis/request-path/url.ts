// Which of the routes' rules a URL goes by.
import ipaddr from 'ipaddr.js';
import type { Backend, RouteFacts, RouteMatch } from '../../kinds/shared/route';
import { InputError } from '../../model/input-error';

export interface RequestUrl {
  host: string;
  port: number;
  path: string;
  isTls: boolean;
  isIp: boolean;
  /** The host has a form that only a Service has. */
  isOfCluster: boolean;
}

/** The scheme may be left out. A user, a password and a query are dropped, and so never shown or sent. */
export function parseUrl(text: string): RequestUrl {
  const whole = text.includes('://') ? text.trim() : `http://${text.trim()}`;
  if (!URL.canParse(whole) || !/^(?:https?|tcp):/i.test(whole))
    throw new InputError('Expected KIND/NAME, or a URL that starts with http://, https:// or tcp://');
  const { protocol, hostname, port, pathname } = new URL(whole);
  const host = hostname.toLowerCase().replace(/^\[|\]$|\.$/g, '');
  const isTls = protocol === 'https:';
  const isIp = ipaddr.isValid(host);
  const isOfCluster = !isIp && host !== 'localhost' && /^[^.]+$|^[^.]+\.[^.]+\.svc(?:\.|$)/.test(host);
  return { host, port: Number(port) || (isTls ? 443 : 80), path: pathname || '/', isTls, isIp, isOfCluster };
}

/** Those of the rule that fits best: by its host, then an exact path, then the longest. Several share its traffic. */
export function backendsFor(
  routes: readonly RouteFacts[],
  url: RequestUrl,
  isCatchAll: boolean,
): { facts: RouteFacts; backend: Backend }[] {
  const fitting = routes.flatMap((facts) =>
    facts.route.backends.flatMap((backend) => {
      const matches = backend.matches.filter((each) => !each.host === isCatchAll && fits(each, url));
      return matches.length > 0 ? { facts, backend, score: Math.max(...matches.map(scoreOf)) } : [];
    }),
  );
  const best = Math.max(...fitting.map(({ score }) => score));
  return fitting.filter(({ score }) => score === best);
}

function fits({ host, path = '', type }: RouteMatch, url: RequestUrl): boolean {
  if (host && !(host.startsWith('*.') ? url.host.endsWith(host.slice(1)) : url.host === host)) return false;
  if (type === 'exact') return url.path === path;
  if (type === 'prefix') return `${url.path}/`.startsWith(path.replace(/\/*$/, '/'));
  // The controller's own syntax is not run: only the part before its first operator is compared.
  return url.path.startsWith(path.replace(/^\^/, '').replace(/\/?(?:\.[*+]|[*([$\\]).*/, ''));
}

function scoreOf({ host = '*', path = '', type }: RouteMatch): number {
  return Number(!host.startsWith('*')) * 1e8 + Number(type === 'exact') * 1e6 + path.length;
}
