export const QUOTA_REFUSAL =
  'E0314 09:26:53.589793       1 replica_set.go:557] sync "mill/grinder-6c8d7f9b54" failed with pods ' +
  '"grinder-6c8d7f9b54-x7k2p" is forbidden: exceeded quota: floor, requested: limits.memory=256Mi, ' +
  'used: limits.memory=1Gi, limited: limits.memory=1Gi';

/** Whole lines of a server that has nothing wrong with it, of at least this many bytes. */
export function routineLog(bytes: number): string {
  const lines: string[] = [];
  for (let size = 0, index = 0; size < bytes; index++) {
    const time = new Date(Date.UTC(2025, 2, 14, 8) + index * 7).toISOString();
    const line = `${time} INFO served GET /orders/${(index * 7919) % 100_003} status=200 took=${index % 97}ms worker=${index % 8}\n`;
    lines.push(line);
    size += line.length;
  }
  return lines.join('');
}
