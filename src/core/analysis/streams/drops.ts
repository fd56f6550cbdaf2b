import type { StreamRecord } from '../../model/stream';
import { endedOnTime, isSilent, type StreamSet } from './measure';

export interface Drop {
  lost: StreamRecord[];
  /** A PING went unanswered, so even a busy connection was lost. */
  isBlackHole: boolean;
  /** A stream was lost although its PINGs were answered, so the drop lies behind whatever answers them. */
  isBehindProxy: boolean;
  /** Silences of `survived` seconds end on time, and those of `lost` seconds never end. */
  bracket?: { survived: number; lost: number; proof?: StreamRecord };
}

/** Streams whose end never came, although nothing closed them. */
export function dropIn(set: StreamSet): Drop | undefined {
  const lost = set.streams.filter(({ ending }) => ending?.how === 'silence');
  if (lost.length === 0) return undefined;
  // HTTP/1.1 has no PING. No idle timeout is as short as a second, so losing the shortest silence says as much.
  const isBlackHole = lost.some(
    (stream) => lostItsPing(stream) || (stream.test === 'silent' && stream.timeoutSeconds <= 1),
  );
  const [proof] = set.streams
    .filter((stream) => isSilent(stream) && endedOnTime(set, stream))
    .sort((a, b) => b.timeoutSeconds - a.timeoutSeconds);
  const shortestLost = Math.min(...lost.filter(isSilent).map(({ timeoutSeconds }) => timeoutSeconds));
  const survived = proof?.timeoutSeconds ?? 0;
  // A silence of exactly the timeout may go either way.
  const isBracketed = !isBlackHole && Number.isFinite(shortestLost) && survived <= shortestLost;
  return {
    lost,
    isBlackHole,
    isBehindProxy: !isBlackHole && lost.some(({ test }) => test === 'pinged'),
    bracket: isBracketed ? { survived, lost: shortestLost, proof } : undefined,
  };
}

export function lostItsPing({ ending }: StreamRecord): boolean {
  return ending?.how === 'silence' && !!ending.detail?.includes('PING');
}
