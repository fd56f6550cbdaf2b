// A workload that gives away every kind of secret, and speaks in markup.
import { generateKeyPairSync } from 'node:crypto';
import { expect } from 'vitest';
import { deployment, secret, SERVE } from './manifests';
import type { Stage } from './scenarios/support/stage';

const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const PEM = String(privateKey.export({ format: 'pem', type: 'pkcs8' }));

/** Each secret has the word `planted` in it, or is listed in `assertNoSecret`. */
const PASSWORD = 'planted/pw+7 Quartz';
const OLD_PASSWORD = 'planted-old-1';
/** From a Secret, and logged with no name. */
export const BARE = 'Mango-planted-9921';
const RANDOM = 'q7Zk2Lw9XbT4nRv8Yc1MhP6sDf3Gj5Ka';
const BASIC = Buffer.from(`shop:${PASSWORD}`).toString('base64');

export const MARKUP =
  '[run](command:workbench.action.quit) ![i](https://a.invalid/i.png) <img src=x onerror=alert(1)> $(bug) **b** @here <!channel> ```';

const run = `if [ "$MODE" = calm ]; then ${SERVE}; fi
echo "SESSION_SECRET=$SESSION_SECRET"
echo "$TLS_PEM" | sed 's/^/2026-01-05T10:00:00Z tls: /'
printf 'Authorization: Bearer \\033[1m%s\\033[0m\\n' "$FROM_VAULT"
echo "upstream $UPSTREAM, session $SESSION_SECRET, queue $QUEUE"
basic=$(printf 'shop:%s' "$DB_PASSWORD" | base64)
escaped=$(echo "$DB_PASSWORD" | sed 's,/,%2F,; s,+,%2B,; s, ,%20,')
line="FATAL mode $MODE: $DB_PASSWORD $escaped $basic as shop/$BARE"
printf '%s \\033[31m%s\\033[0m\\033]0;title\\007\\n' "$line" "$NOTE" | tee /dev/termination-log
exit 1`;

const fromSecret = (name: string) => ({ name, valueFrom: { secretKeyRef: { name: 'vault', key: name } } });

function leaky(mode: string, oldPassword?: string) {
  const env = Object.entries({
    MODE: mode,
    DB_PASSWORD: oldPassword ?? PASSWORD,
    CONNECT: `shop/${oldPassword ?? PASSWORD}@db`,
    // Only the first revision calls this one a password.
    REPORTS: `shop/${OLD_PASSWORD}@reports`,
    QUEUE: 'amqp://shop:planted-url-9@queue.invalid/orders',
    UPSTREAM: RANDOM,
    TLS_PEM: PEM,
    TOKEN_TTL: '3600',
    NOTE: MARKUP.replace('$(', '$$$('),
  }).map(([name, value]) => ({ name, value }));
  const container = {
    env: [...env, fromSecret('SESSION_SECRET'), fromSecret('FROM_VAULT'), fromSecret('BARE')],
    args: ['--api-key=planted-arg-3'],
    readinessProbe: {
      httpGet: {
        port: 8080,
        path: '/?token=planted-path-5',
        httpHeaders: [{ name: 'X-Api-Key', value: 'planted-header-4' }],
      },
      periodSeconds: 1,
    },
  };
  return deployment('leaky', { run, container });
}

/** `kubectl apply` copies it all into the last-applied annotation too. */
export async function plant(stage: Stage) {
  await stage.apply(
    secret('vault', {
      SESSION_SECRET: 'planted-session-2',
      FROM_VAULT: 'planted0Bearer0token',
      BARE,
    }),
  );
  await stage.rollOut(leaky('calm', OLD_PASSWORD));
  await stage.apply(leaky('wild'));
}

export function assertNoSecret(output: string) {
  const keyLines = PEM.split('\n').filter((line) => /^[\w+/=]+$/.test(line));
  for (const each of ['planted', RANDOM, BASIC.slice(8, 24), ...keyLines]) expect(output).not.toContain(each);
}
