export function hasWord(text: string, word: string): boolean {
  return new RegExp(String.raw`(?<!\w)${word.replace(/[^\w\s]/g, '\\$&')}(?!\w)`).test(text);
}
