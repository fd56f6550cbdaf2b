import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { probe } from '../../src/app/stream-probe/probe';
import { tokenKubeconfig, type Route } from './lab/routes';
import type { Lab } from './lab/lab';
import { pod } from './manifests';
import { turns } from './turns';

/** A proxy's timer fires late on a busy machine, and never early. */
export const isAbout = (seconds: number) => (measured: number) => measured >= seconds - 1 && measured <= seconds + 2;

/** A namespace with one pod, and a user who may only list and watch pods there. */
export async function probeStage(lab: Lab, namespace: string, resources = ['pods'], verbs = ['list', 'watch']) {
  await lab.namespace(namespace);
  const unschedulable = pod('sample', { pod: { schedulingGates: [{ name: 'lab.example/never' }] } });
  await lab.apply({ ...unschedulable, metadata: { name: 'sample', namespace } });
  const direct = await tokenKubeconfig(lab, { namespace, routes: { direct: lab.server }, resources, verbs });
  const routes: Route[] = [];
  let files = 0;
  const takeTurn = turns();

  /** Its current context, `proxied`, takes that route. `direct` takes none. */
  function kubeconfigFor(route: Route): string {
    if (!routes.includes(route)) routes.push(route);
    const config = parse(readFileSync(direct, 'utf8'));
    config.clusters.push({ name: 'proxied', cluster: { ...config.clusters[0].cluster, server: route.url } });
    config.contexts.push({ name: 'proxied', context: { ...config.contexts[0].context, cluster: 'proxied' } });
    const file = join(lab.stateDir, `${namespace}-${files++}.kubeconfig`);
    writeFileSync(file, stringify({ ...config, 'current-context': 'proxied' }));
    return file;
  }

  /** Probes a route. `meanwhile` runs once streams of several ages are open. */
  async function run(starting: Route | Promise<Route> | undefined, durationSeconds: number, meanwhile?: () => unknown) {
    const route = await starting;
    const kubeconfig = route ? kubeconfigFor(route) : direct;
    let pending = meanwhile;
    const endTurn = await takeTurn();
    const diagnosis = await probe({ kubeconfig, durationSeconds }, new AbortController().signal, ({ world }) => {
      const { streams } = world.observations.probes[0];
      if (streams.some(({ test }) => test === 'silent') && streams.every((each) => each.sentMs ?? each.ending))
        endTurn();
      const isStaggered = streams.some(
        ({ test, startedAt }) => test === 'silent' && startedAt > streams[0].startedAt + 1500,
      );
      if (!isStaggered || Date.now() - streams[0].startedAt < 4500) return;
      void pending?.();
      pending = undefined;
    }).finally(endTurn);
    const { findings, gaps } = diagnosis.report({});
    return {
      diagnosis,
      findings,
      gaps,
      first: findings[0],
      causes: findings.map(({ cause }) => cause),
      record: diagnosis.world.observations.probes[0],
    };
  }

  return { direct, kubeconfigFor, run, stop: () => Promise.all(routes.splice(0).map((route) => route.stop())) };
}
