import { runOnHost } from './support/npm';

/** The build before F5. It comes through here so that a fresh clone gets its dependencies first. */
export const main = (): Promise<number> => runOnHost(process.execPath, ['esbuild.mjs', '--dev']);
