import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { HostEnvironment } from './host-environment';

const LOOK_EVERY_MS = 1000;
const STILL_FOR_MS = 400;

/**
 * Calls back once the files or the editor's settings have changed and come to rest, and once at the start, to miss
 * nothing. It polls, because a watcher loses a file that is renamed over, and cannot wait in a folder that is absent.
 */
export async function followFiles(
  host: HostEnvironment,
  files: () => string[],
  signal: AbortSignal,
  onChange: () => void,
): Promise<void> {
  const pause = (ms: number): Promise<void> => sleep(ms, undefined, { signal, ref: false }).catch(() => {});
  const look = async (): Promise<string> => JSON.stringify([host.editor, await Promise.all(files().map(markOf))]);
  let handled: string | undefined;
  while (!signal.aborted) {
    await pause(LOOK_EVERY_MS);
    const seen = await look();
    if (seen === handled) continue;
    await pause(STILL_FOR_MS);
    if ((await look()) !== seen || signal.aborted) continue;
    handled = seen;
    onChange();
  }
}

function markOf(file: string): Promise<unknown> {
  return stat(file).then(
    ({ ino, size, mtimeMs, ctimeMs }) => [file, ino, size, mtimeMs, ctimeMs],
    () => file,
  );
}
