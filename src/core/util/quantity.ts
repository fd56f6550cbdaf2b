const BINARY = ['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const DECIMAL: Partial<Record<string, number>> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };
const QUANTITY = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+))(?:([KMGTPE]i)|[eE]([+-]?\d+)|([numkMGTPE]))?$/;

/** A Kubernetes quantity in thousandths of a core or a byte, so that sums of `100m` stay exact. */
export function parseMilli(text: string | undefined): number | undefined {
  const [, digits, binary, exponent, decimal] = QUANTITY.exec(text?.trim() ?? '') ?? [];
  if (digits === undefined) return undefined;
  const scale = binary ? 1024 ** (BINARY.indexOf(binary) + 1) : 10 ** Number(exponent ?? DECIMAL[decimal ?? ''] ?? 0);
  return Math.round(Number(digits) * scale * 1000);
}

/** A valid quantity, rounded down to a unit that reads well. */
export function formatMilli(resource: string, milli: number): string {
  if (!/memory|storage|hugepages/.test(resource)) return milli % 1000 === 0 ? `${milli / 1000}` : `${milli}m`;
  const bytes = Math.floor(milli / 1000);
  for (let power = BINARY.length; power > 0; power--) {
    const units = bytes / 1024 ** power;
    if (units >= 100 || (units >= 1 && Number.isInteger(units))) return `${Math.floor(units)}${BINARY[power - 1]}`;
  }
  return `${bytes}`;
}
