import { runInNewLab } from './support/in-new-lab';

/** Plays the incidents in a new lab, and saves them as the demo. */
export const main = (): Promise<number> => runInNewLab('full', 'test/scripts/support/record-demo-inside.ts');
