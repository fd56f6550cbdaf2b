/** The existing name that a missing one is most likely a slip for. */
export function nearestName(missing: string, names: readonly string[]): string | undefined {
  const allowed = Math.max(1, Math.floor(missing.length / 4));
  const isPartOf = (part: string, whole: string): boolean => part.length >= 5 && whole.includes(part);
  return names
    .map((name) => ({ name, distance: editDistance(missing, name) }))
    .filter(({ name, distance }) => distance <= allowed || isPartOf(missing, name) || isPartOf(name, missing))
    .sort((a, b) => a.distance - b.distance)[0]?.name;
}

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 1; row <= a.length; row++) {
    const current = [row];
    for (let column = 1; column <= b.length; column++) {
      const replace = (above[column - 1] ?? 0) + Number(a[row - 1] !== b[column - 1]);
      current.push(Math.min(replace, (above[column] ?? 0) + 1, (current[column - 1] ?? 0) + 1));
    }
    above = current;
  }
  return above[b.length] ?? 0;
}
