// curl's progress meter. Its columns are: %, total, %, received, %, sent, two speeds, total time, time spent, and so on.
const AMOUNT = String.raw`[\d.]{1,6}[kMG]?`;
const ROW = new RegExp(
  String.raw`^\s{0,12}\d{1,3}\s+${AMOUNT}\s+\d{1,3}\s+(${AMOUNT})(?:\s+${AMOUNT}){4}\s+--:--:--\s+(?:(\d+):(\d\d):(\d\d)|--:--:--)[\s:\d.kMG-]*`,
);

export interface MeterRow {
  /** The same for every redraw until more bytes arrive. */
  shape: string;
  spentMs: number;
}

export function meterRow(text: string): MeterRow | undefined {
  const match = ROW.exec(text);
  if (!match) return undefined;
  const [row, received, hours = 0, minutes = 0, seconds = 0] = match;
  return {
    // curl's other messages land on the end of a row.
    shape: `${received} received ${text.slice(row.length)}`,
    spentMs: ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000,
  };
}
