import { runInNewLab } from './support/in-new-lab';

export const main = (): Promise<number> => runInNewLab('control-plane', 'test/bench/streams.ts');
