// JSON on one line: an object, an array of them, or several in a row.

export interface CompactValues {
  values: unknown[];
  /** The line ends within a value, or a value is not JSON. */
  isBroken: boolean;
  depth: number;
}

/** Each outermost object of the line. Brackets and commas between them are passed over. */
export function objectsInLine(text: string): CompactValues {
  const found: CompactValues = { values: [], isBroken: false, depth: 0 };
  let depth = 0;
  let start = 0;
  let isInString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (isInString) {
      if (character === '\\') index++;
      else isInString = character !== '"';
    } else if (depth === 0) {
      if (character === '{') [start, depth] = [index, 1];
    } else if (character === '"') isInString = true;
    else if (character === '{' || character === '[') found.depth = Math.max(found.depth, ++depth);
    else if ((character === '}' || character === ']') && --depth === 0) {
      try {
        found.values.push(JSON.parse(text.slice(start, index + 1)));
      } catch {
        found.isBroken = true;
      }
    }
  }
  return { ...found, isBroken: found.isBroken || depth > 0 };
}
