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
    [
      ['probe', 'probe-servers', 'probe-old-server', 'explain-streams', 'rollout-state', 'any-kind', 'dump', 'check'],
      ['faults', 'frozen-server', 'watch-loop', 'passive', 'many-failing', 'refused-applies', 'login-flags'],
      ['ingress-fix', 'permissions', 'sharing', 'rollout-status', 'namespaces', 'fixes-unconfirmed'],
      // Only this lane keeps a core busy.
      [
        'cli',
        'explain',
        'explain-api',
        'login',
        'login-plugin',
        'login-routes',
        'packages',
        'fixes',
        'fixes-argo',
        'fixes-undo',
        'fixes-dry-run',
        'evidence-links',
      ],
    ],
  ],
  e2e: [
    [
      ['scenarios', 'placement', 'targets', 'shells', 'mcp'],
      ['logs', 'rolling-update', 'add-ons', 'trace', 'fail-fast'],
      ['secrets', 'start-up', 'chains', 'seal', 'pod-network', 'forwards'],
    ],
  ],
  soak: [[['scenarios']]],
  editor: [
    [
      ['first-run', 'demo', 'text', 'host', 'timing', 'workspace', 'check'],
      ['rollout', 'fixes', 'login', 'pods'],
      ['access', 'logs', 'sharing', 'contexts'],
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
