import { MASK } from './known';

const KEY_START = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?!.*-----END )/;
const KEY_END = /-----END [A-Z\d ]{0,30}PRIVATE KEY/;
/** After whatever a logger puts before each line. The last line of a key is short. */
const KEY_BODY = /[A-Za-z\d+/]{40}|^\s*[A-Za-z\d+/=]+\s*$|\s[A-Za-z\d+/]+={1,2}\s*$/;
const KEY_HEADER = /(?:^|\s)$|(?:Proc-Type|DEK-Info|Version|Comment):/;

/** A private key spans lines, and a live log shows one at a time. Gives a filter for the lines of one stream. */
export function keyMasker(): (text: string) => string {
  let isInKey = false;
  let length = 0;
  return (text) => {
    // A last line without padding is known by the prefix that the others had.
    if (isInKey && (KEY_BODY.test(text) || (length > 0 && isLastLine(text, length)))) {
      length = text.search(/[A-Za-z\d+/]{40}/);
      return MASK;
    }
    length = 0;
    isInKey = (isInKey && KEY_HEADER.test(text)) || KEY_START.test(text);
    return text;
  };
}

function isLastLine(text: string, prefixLength: number): boolean {
  return /^(?:[A-Za-z\d+/]{4})+\s*$/.test(text.slice(prefixLength));
}

/** Keeps the number of lines. An excerpt may begin in the middle of a key, and then only its end tells. */
export function maskKeyLines(lines: readonly string[]): string[] {
  const masked = lines.map(keyMasker());
  const end = masked.findIndex((line) => KEY_END.test(line));
  for (let index = end - 1; index >= 0 && KEY_BODY.test(masked[index] ?? ''); index--) masked[index] = MASK;
  return masked;
}
