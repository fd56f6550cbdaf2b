import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { require as load } from 'tsx/cjs/api';
import { checkout } from '../lab/system/paths';
import type { Scenario } from './support/scenario';

export interface FiledScenario extends Scenario {
  /** Of its file, and of the namespace that it plays in. */
  name: string;
  folder: string;
}

const SUFFIX = '.scenario.ts';
const cases = join(checkout, 'test/cases');

/** Every test/cases/CAUSE/NAME.scenario.ts. */
export const scenarios: FiledScenario[] = readdirSync(cases, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith(SUFFIX))
  .sort()
  .map((file) => ({
    ...load(join(cases, file), import.meta.url).default,
    name: basename(file, SUFFIX),
    folder: join(cases, file, '..'),
  }));
