import { deployment, HTTP_PROBE, SERVE } from '../../manifests';
import { waitFor } from '../../lab/wait';
import type { Stage } from './stage';

export const TOKEN = 'tk-Zq81mXw4Lp0a';

export const configMap = (name: string, data: Record<string, string>) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name },
  data,
});

export const settingsOf = (name: string) =>
  configMap(`${name}-settings`, { CACHE_TTL: '300', LOG_LEVEL: 'info', RATES_API_TOKEN: TOKEN });

/** It takes its settings by `envFrom`, and dies of a number that is none. */
export const configured = (name: string, WORKERS = '4') =>
  deployment(name, {
    replicas: 2,
    env: { WORKERS },
    run: `echo "starting ${name}"; for n in "$CACHE_TTL" "$WORKERS"; do case "$n" in *[!0-9]*) echo "panic: strconv.Atoi: parsing \\"$n\\": invalid syntax"; exit 2;; esac; done; ${SERVE}`,
    container: { envFrom: [{ configMapRef: { name: `${name}-settings` } }], readinessProbe: HTTP_PROBE },
  });

/** The server keeps times in whole seconds. */
export function nextSecond() {
  const due = Math.floor(Date.now() / 1000) * 1000 + 1100;
  return waitFor('the next second', async () => Date.now() > due, { intervalMs: 100 });
}

export async function edit(stage: Stage, name: string, data: Record<string, string>) {
  await nextSecond();
  await stage.kubectl('patch', 'configmap', name, '-p', JSON.stringify({ data }));
}

export const fromSecret = (variable: string, name: string, key: string) => ({
  name: variable,
  valueFrom: { secretKeyRef: { name, key } },
});

/** Text has no managedFields. */
export const inEachView = (findings: string[]) => ({ describe: findings, yaml: findings, json: findings });
