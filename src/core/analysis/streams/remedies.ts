import type { Fix } from '../../model/finding';
import type { Route } from '../../model/stream';
import { frontOf, type Product } from './front';

/** One fault's cure in each product that can cause it, the likeliest first. */
export type Remedies = Partial<Record<Product, Fix | Fix[]>>;

const PASSES_TCP: readonly Product[] = ['HAProxy', 'cloud load balancer'];
/** These say who they are, so one that did not is unlikely to be there. */
const NAMES_ITSELF: readonly Product[] = ['nginx', 'Envoy', 'Rancher'];

/**
 * The cures for what was seen in front. If nothing was, those for whatever could be there unseen. `atTcpLevel` says
 * that the fault lies before whatever answers HTTP.
 */
export function remediesFor(route: Route | undefined, remedies: Remedies, atTcpLevel = false): Fix[] {
  const { products, endsTls } = frontOf(route);
  const known = Object.keys(remedies) as Product[];
  const mayBeAtFault = (product: Product): boolean => (endsTls && !atTcpLevel) || PASSES_TCP.includes(product);
  const seen = products.filter((product) => product in remedies && mayBeAtFault(product));
  const unseen = known.filter((product) => mayBeAtFault(product) && (!route || !NAMES_ITSELF.includes(product)));
  const chosen = seen.length > 0 ? seen : unseen.length > 0 ? unseen : known;
  return chosen.flatMap((product) =>
    [remedies[product] ?? []]
      .flat()
      .map((fix) => ({ ...fix, title: `${seen.length > 0 ? 'In' : 'If it is'} ${article(product)}: ${fix.title}` })),
  );
}

/** The cures for a product whose own log shows the fault. */
export function remediesIn(product: Product, remedies: Remedies): Fix[] {
  return [remedies[product] ?? []].flat().map((fix) => ({ ...fix, title: `In ${article(product)}: ${fix.title}` }));
}

function article(product: Product): string {
  return product === 'cloud load balancer' ? `a ${product}` : product;
}

export function ingressAnnotations(title: string, annotations: Record<string, string>): Fix {
  const lines = Object.entries(annotations).map(([key, value]) => `nginx.ingress.kubernetes.io/${key}: "${value}"`);
  return { title, detail: 'As annotations of the Ingress.', settings: lines.join('\n') };
}

export const POLL_INSTEAD: Fix = {
  title: 'On the client: use watchglass rollout status in pipelines',
  detail: 'It polls whenever the stream is quiet, so it ends when the rollout does.',
};

export function endWatchesBefore(seconds: number): Fix {
  return {
    title: 'On the client: end each watch first, and resume it',
    detail: 'Add this to the watch request.',
    settings: `timeoutSeconds=${Math.max(1, Math.floor(seconds * 0.75))}`,
  };
}
