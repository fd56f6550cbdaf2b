import { expect } from 'vitest';
import * as k from './world';

/** The fixes of the first finding of a report that must have this outline. */
export function fixesFor(expected: string[], objects: object[]) {
  const { outline, first } = k.diagnose(objects);
  expect(outline).toEqual(expected);
  return first.fixes;
}
