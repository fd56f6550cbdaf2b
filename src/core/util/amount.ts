// Measured amounts, for reading. quantity.ts has those that go into a manifest.
const UNITS = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];

export type Measure = 'cpu' | 'memory' | 'storage' | 'inodes';

/** `250m`, `1.5Gi`, `6,400`, from cores, bytes or a count. */
export function amountText(measure: Measure, amount: number): string {
  if (measure === 'inodes') return Math.round(amount).toLocaleString('en-US');
  if (measure === 'cpu') return amount < 1 ? `${Math.round(amount * 1000)}m` : `${Number(amount.toFixed(2))}`;
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log2(Math.max(1, amount)) / 10));
  const units = amount / 1024 ** power;
  return `${Number(units.toFixed(units < 100 ? 1 : 0))}${UNITS[power]}`;
}

/** Rounded down, so that only what is full reads 100%. */
export function percent(share: number): string {
  return `${Math.floor(share * 100 + 1e-9)}%`;
}
