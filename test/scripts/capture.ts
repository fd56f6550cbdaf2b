import { existsSync } from 'node:fs';
import { scenarios } from '../harness/scenarios/all';
import { captureFiles } from '../harness/scenarios/capture';
import { runInNewLab } from './support/in-new-lab';

/** Captures the scenarios that are named, or all, or else those that have no capture. */
export async function main(names: string[]): Promise<number> {
  const unknown = names.find((name) => name !== '--all' && !scenarios.some((scenario) => scenario.name === name));
  if (unknown !== undefined) {
    console.error(`There is no scenario "${unknown}". Usage: npm run capture -- [--all | NAME...]`);
    return 2;
  }
  const chosen = scenarios
    .filter((scenario) =>
      names.length > 0
        ? names.includes('--all') || names.includes(scenario.name)
        : !Object.values(captureFiles(scenario)).every(existsSync),
    )
    .map(({ name }) => name);
  if (chosen.length > 0) return runInNewLab('full', 'test/scripts/support/capture-inside.ts', chosen);
  console.log('Every scenario has a capture.');
  return 0;
}
