import { diagnose } from '../../../../src/app/diagnose';
import type { Gauge } from '../../../../src/core/model/gauge';
import { waitFor } from '../../lab/wait';
import { SERVE } from '../../manifests';
import type { Stage } from './stage';

/** kubectl's views show no usage. */
export const pastedAs = (findings: string[]) => ({ describe: findings, yaml: findings, json: findings });

export const limited = (limits: object, container: object = {}) => ({
  ...container,
  resources: { limits, requests: { cpu: '5m', memory: '1Mi' } },
});

/** dd keeps its block while it waits for a reader. */
export const holding = (mebibytes: number) => `(dd if=/dev/zero bs=${mebibytes}M count=1 | sleep 86400) & ${SERVE}`;

/** Serves a health check that takes 15 ticks of CPU time, on a processor of any speed. */
export const SERVE_COSTLY_CHECK = `mkdir -p /tmp/cgi-bin; cat > /tmp/cgi-bin/health <<'END'
#!/bin/sh
while read -r stat < /proc/self/stat; set -- $stat; [ $(( \${14} + \${15} )) -lt 15 ]; do :; done
echo; echo ok
END
chmod +x /tmp/cgi-bin/health; ${SERVE}`;
export const COSTLY_PROBE = { httpGet: { port: 8080, path: '/cgi-bin/health' }, periodSeconds: 4, timeoutSeconds: 2 };

/** The kubelet measures containers every 10 to 15 s, and volumes every minute or two. */
export function awaitUsage({ namespace }: Stage, name: string, holds: (gauge: Gauge) => boolean) {
  const check = async () =>
    (await diagnose({ namespace, target: { kind: 'Deployment', name } })).report.usage?.some(holds);
  return waitFor(`the usage of ${name}`, check, { timeoutMs: 150_000, intervalMs: 3000 });
}
