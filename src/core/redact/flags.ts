// The two ways in which a command line gives a flag its value.

/** `--name=value`, in one word. */
export function splitFlag(word: string): [name: string, value: string] | undefined {
  const [, name, value = ''] = /^(--?[\w.-]{1,80})=(.*)/s.exec(word) ?? [];
  return name ? [name, value] : undefined;
}

/** `--name value`, in two. */
export function isValueOf(flag: string, word: string): boolean {
  return /^-[\w.-]+$/.test(flag) && !word.startsWith('-');
}
