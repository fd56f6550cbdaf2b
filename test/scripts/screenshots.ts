import { runInNewLab } from './support/in-new-lab';
import { prepareEditor } from './support/run-steps';

/** Takes the pictures in docs/ from incidents that play in a new lab, and draws the icon. */
export async function main(): Promise<number> {
  await prepareEditor();
  return runInNewLab('full', 'test/scripts/support/screenshots-inside.ts');
}
