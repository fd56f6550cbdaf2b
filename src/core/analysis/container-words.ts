/** A pasted table does not say which container it means. */
export function containerWords(name: string | undefined): string {
  return name ? `Container ${name}` : 'A container';
}
