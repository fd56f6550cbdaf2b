import { readDescription } from '../description';
import { etcdUrl } from '../inside/control-plane';
import type { Lab } from '../lab';
import { startControlPlane } from './control-plane';
import { callEtcd, putAll } from './etcd';
import type { Route } from './route';

/**
 * An API server on a copy of what `lab` holds now, in an etcd whose revisions start again from 1. It accepts the
 * tokens issued so far, and finds the resource versions that `lab` gives out too large.
 */
export async function startLaggingServer(lab: Lab): Promise<Route> {
  const source = etcdUrl(readDescription(lab.stateDir));
  const plane = await startControlPlane(lab, { servers: 1, seed: (target) => copyObjects(source, target) });
  return { url: plane.lab.server, stop: () => plane.stop() };
}

async function copyObjects(source: string, target: string): Promise<void> {
  const everything = { key: btoa('/registry/'), range_end: btoa('/registry0') };
  const { kvs } = (await callEtcd(source, 'range', everything)) as { kvs: { key: string; value: string }[] };
  await putAll(target, kvs);
}
