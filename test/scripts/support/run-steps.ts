import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { cachedCodeServer } from '../../harness/editor/code-server';
import { desktopForHostTests } from '../../harness/editor/desktop';
import { stateFiles, type LabMode } from '../../harness/lab/description';
import { checkout } from '../../harness/lab/system/paths';
import { messageOf } from '../../harness/lab/system/run';
import { installChromium } from '../../harness/lab/tools/chromium';
import { packageInto, runOnHost, runScript } from './npm';
import { runInLab, startOwnLab } from './own-lab';
import { makePlan, printPlan, type PlannedStep, type Step } from './plan';
import { roundsOf } from './rounds';
import { atEnd, interrupted } from './shutdown';
import { announce, none, printSummary, sumOf, type Counts, type Outcome } from './summary';
import { runProject, type ProjectRun } from './vitest';

/** Runs the steps with these names, or all of them. */
export async function runChosen(command: string, names: string[], steps: Step[]): Promise<number> {
  const unknown = names.find((name) => !steps.some((step) => step.name === name));
  if (unknown !== undefined) {
    console.error(`There is no step "${unknown}". Usage: ${command} -- [${steps.map(({ name }) => name).join('] [')}]`);
    return 2;
  }
  const chosen = steps.filter(({ name }) => names.length === 0 || names.includes(name));
  // Tests in a lab run what is in dist/, which must not be stale.
  const needsBuild = chosen.some((step) => step.needs);
  return runSteps(steps.filter((step) => chosen.includes(step) || (needsBuild && step.name === 'build')));
}

/** Runs every step that can run here, whatever became of the ones before, and gives the exit code. */
async function runSteps(wanted: Step[]): Promise<number> {
  const plan = makePlan(wanted);
  printPlan(plan);

  const outcomes: Outcome[] = [];
  for (const step of plan) {
    const began = Date.now();
    let counts: Counts;
    if (step.obstacles.length > 0) {
      announce([`The ${step.name} tests CANNOT RUN here.`, ...step.obstacles]);
      counts = { ...none, skipped: 1, note: step.obstacles.join(' ') };
    } else {
      console.log(`\n== ${step.name}`);
      counts = await runStep(step).catch(failedWith);
    }
    interrupted.throwIfAborted();
    outcomes.push({ name: step.name, seconds: (Date.now() - began) / 1000, ...counts });
  }
  return printSummary(outcomes);
}

async function runStep({ name, kind, mode, needsEditor, withSlow }: PlannedStep): Promise<Counts> {
  if (kind === 'script') return { ...none, [(await runScript(name)) === 0 ? 'passed' : 'failed']: 1 };
  if (!mode)
    return runProject({ project: name, name, files: [] }, ([program = '', ...args]) => runOnHost(program, args));
  const env = needsEditor ? { ...(await prepareEditor()), WATCHGLASS_VSIX: await packageOnce() } : {};
  const counts: Counts[] = [];
  for (const round of roundsOf(name)) {
    const lanes = round.map((files, index) => ({
      project: name,
      name: `${name}-${counts.length + index + 1}`,
      files,
      withoutSlow: !withSlow,
    }));
    counts.push(...(await Promise.all(lanes.map((lane) => runLane(lane, mode, env).catch(failedWith)))));
  }
  return sumOf(counts);
}

async function runLane(lane: ProjectRun, mode: LabMode, env: NodeJS.ProcessEnv): Promise<Counts> {
  const lab = await startOwnLab({ name: `${lane.name}-${process.pid}`, mode });
  try {
    // Linux shares the processor out by session, so a lane that starts many programs does not starve the others.
    const counts = await runProject(lane, (command) => runInLab(lab.description, ['setsid', ...command], env));
    if (counts.failed > 0 && !interrupted.aborted) keepLogs(lane.name, lab.description.stateDir);
    return counts;
  } finally {
    await lab.stop();
  }
}

const failedWith = (error: unknown): Counts => ({ ...none, failed: 1, note: messageOf(error) });

/** Packaging rebuilds dist/, which lanes must not do beside each other. */
function packageOnce(): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'watchglass-vsix-'));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  return packageInto(folder);
}

/** Fetches what editor tests need, which cannot be done from inside the lab, and gives their environment. */
export async function prepareEditor(): Promise<NodeJS.ProcessEnv> {
  await cachedCodeServer();
  await installChromium();
  const desktop = await desktopForHostTests();
  // The display's key is looked for under HOME, which the lab replaces.
  return desktop
    ? { WATCHGLASS_VSCODE: desktop, XAUTHORITY: process.env.XAUTHORITY ?? `${homedir()}/.Xauthority` }
    : {};
}

function keepLogs(lane: string, stateDir: string): void {
  const { logs } = stateFiles(stateDir);
  if (!existsSync(logs)) return;
  const kept = join(checkout, 'test-output/lab-logs', lane);
  rmSync(kept, { recursive: true, force: true });
  cpSync(logs, kept, { recursive: true });
  console.log(`The lab's logs are in ${kept}`);
}
