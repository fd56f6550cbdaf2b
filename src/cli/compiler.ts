import { setFlagsFromString } from 'node:v8';

/**
 * For a command that reads a cluster once. It ends before V8's inlining has paid for itself: on 10,000 pods, a quarter of
 * the processor time went to compiling. The flag holds for the whole process, so the extension must not set it.
 */
export function compileForShortRun(): void {
  setFlagsFromString('--no-turbo-inlining');
}
