import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { checkout } from '../../harness/lab/system/paths';

/** Test files that run one after another, in a lab of their own. */
type Lane = string[];

/** Lanes that run side by side. They share nothing but the processor and dist/. */
type Round = Lane[];

/** Most of a test's time is waiting, so lanes are filled to about equal times. Files go by their base names. */
const ROUNDS: Record<string, Round[]> = {
  api: [
    // These measure timeouts to the second, so only files that leave the processor idle run beside them.
    [
      ['ingress-fix', 'explain-streams', 'probe-old-server'],
      ['passive', 'watch-loop', 'sharing'],
    ],
    [
      ['faults', 'fixes', 'fixes-argo', 'fixes-undo', 'fixes-dry-run', 'evidence-links'],
      ['frozen-server', 'rollout-status', 'fixes-unconfirmed', 'permissions', 'namespaces'],
    ],
    // These start many processes, which would hold up the controllers of other lanes and their own.
    [['cli', 'explain', 'explain-api', 'login', 'login-plugin', 'login-routes', 'rollout-state', 'many-failing']],
    // Left out: packages, which rebuilds dist/, and probe and probe-servers, which give no verdict if they are held up.
  ],
  e2e: [
    [
      ['scenarios', 'placement'],
      ['logs', 'targets', 'rolling-update'],
      ['seal', 'pod-network', 'add-ons'],
      ['secrets', 'start-up', 'chains'],
    ],
  ],
  soak: [[['scenarios']]],
  editor: [
    [
      ['timing', 'logs', 'login', 'rollout', 'host', 'access', 'contexts'],
      ['text', 'first-run', 'demo', 'sharing', 'fixes'],
    ],
  ],
};

/** Every file of a tier, by its path. Those that are in no lane run last, with nothing beside them. */
export function roundsOf(tier: string): Round[] {
  const listed = (ROUNDS[tier] ?? []).map((round) =>
    round.map((lane) => lane.map((name) => `test/${tier}/${name}.test.ts`)),
  );
  const others = readdirSync(join(checkout, 'test', tier), { recursive: true, encoding: 'utf8' })
    .map((file) => `test/${tier}/${file}`)
    .filter((file) => file.endsWith('.test.ts') && !listed.flat(2).includes(file));
  return others.length > 0 ? [...listed, [others]] : listed;
}
