import { setTimeout as sleep } from 'node:timers/promises';

export interface WaitOptions {
  timeoutMs?: number;
  intervalMs?: number;
}

type NotYet = undefined | null | false | '' | 0;

/** Repeats `check` until it gives something truthy. A throw counts as "not yet". */
export async function waitFor<T>(
  what: string,
  check: () => Promise<T | NotYet> | T | NotYet,
  { timeoutMs = 60_000, intervalMs = 250 }: WaitOptions = {},
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  let lastError: unknown;
  do {
    try {
      const result = await check();
      if (result) return result;
    } catch (error) {
      lastError = error;
    }
    await sleep(intervalMs);
  } while (Date.now() < deadline);
  const detail = lastError instanceof Error ? `. Last error: ${lastError.message}` : '';
  throw new Error(`Gave up after ${timeoutMs / 1000} s waiting for ${what}${detail}`, { cause: lastError });
}
