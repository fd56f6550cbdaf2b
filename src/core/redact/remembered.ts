const MAX_ENTRIES = 20_000;
const MAX_LENGTH = 300;

/** For a pure test of a short text. Every pod of a workload has the same ones. */
export function remembered(test: (text: string) => boolean): (text: string) => boolean {
  const known = new Map<string, boolean>();
  return (text) => {
    let result = text.length <= MAX_LENGTH ? known.get(text) : test(text);
    if (result !== undefined) return result;
    if (known.size >= MAX_ENTRIES) known.clear();
    result = test(text);
    // A slice of a log would keep its whole chunk alive.
    known.set(JSON.parse(JSON.stringify(text)) as string, result);
    return result;
  };
}
