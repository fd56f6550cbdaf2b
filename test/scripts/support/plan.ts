import { desktopSuitsLab } from '../../harness/editor/desktop';
import type { LabMode } from '../../harness/lab/description';
import { labObstacles } from '../../harness/lab/host/machine';
import { cacheDir } from '../../harness/lab/system/paths';
import { chromiumObstacle, findChromium } from '../../harness/lab/tools/chromium';
import { describeBundle, installObstacle, isInstalled } from '../../harness/lab/tools/install';
import { chromiumPackages, codeServer, labBundles } from '../../harness/lab/tools/packages';

export interface Step {
  name: string;
  /** An npm script, or a vitest project. */
  kind: 'script' | 'tier';
  /** The least lab that it runs in. */
  needs?: LabMode;
  /** Whether it uses pods where they can be had. */
  prefersPods?: boolean;
  needsEditor?: boolean;
  /** Also runs the tests that are tagged `slow`. */
  withSlow?: boolean;
}

export const LAB_TIERS: Step[] = [
  { name: 'api', kind: 'tier', needs: 'control-plane' },
  { name: 'e2e', kind: 'tier', needs: 'full' },
  { name: 'editor', kind: 'tier', needs: 'control-plane', prefersPods: true, needsEditor: true },
];

export interface PlannedStep extends Step {
  obstacles: string[];
  /** The kind of lab that it gets, if it needs one and can run. */
  mode?: LabMode;
}

function editorObstacles(): string[] {
  return [installObstacle(codeServer), chromiumObstacle()].filter((obstacle) => obstacle !== undefined);
}

/** Works out what can run here. Changes nothing. */
export function makePlan(wanted: Step[]): PlannedStep[] {
  return wanted.map((step) => {
    const { needs, needsEditor, prefersPods } = step;
    const obstacles = [...new Set([...(needs ? labObstacles(needs) : []), ...(needsEditor ? editorObstacles() : [])])];
    if (obstacles.length > 0) return { ...step, obstacles };
    return { ...step, obstacles, mode: prefersPods && labObstacles('full').length === 0 ? 'full' : needs };
  });
}

export function printPlan(steps: PlannedStep[]): void {
  console.log('Plan');
  for (const { name, mode, prefersPods, obstacles } of steps) {
    const withoutPods = prefersPods && mode !== 'full' ? ', without the tests that need pods' : '';
    const how = mode ? `run in ${mode} labs${withoutPods}` : 'run';
    console.log(`  ${name.padEnd(10)} ${obstacles.length > 0 ? 'CANNOT RUN' : how}`);
    for (const obstacle of obstacles) console.log(`      ${obstacle}`);
  }
  const editor = steps.some((step) => step.needsEditor && step.obstacles.length === 0);
  const ofLabs = new Set(steps.flatMap(({ mode }) => (mode ? labBundles[mode] : [])));
  const missing = [...ofLabs, ...(editor ? [codeServer] : [])].filter((b) => !isInstalled(b));
  if (missing.length > 0) console.log(`To unpack into ${cacheDir}`);
  for (const bundle of missing) console.log(`  ${describeBundle(bundle)}`);
  if (editor && desktopSuitsLab()) console.log('Desktop VS Code is downloaded into the cache, unless it is installed.');
  if (editor && !findChromium()) console.log(`To install ON THE SYSTEM, with apt-get: ${chromiumPackages.join(', ')}`);
}
