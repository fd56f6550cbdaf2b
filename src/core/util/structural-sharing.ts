/**
 * Makes `fresh` use those parts of `earlier` that it has too, and gives `earlier` if that is all of it. The pods of one
 * workload are nearly alike, so this keeps one copy of what they have in common. Neither may be changed afterwards.
 */
export function sharing<T>(fresh: T, earlier: unknown): T {
  if (fresh === earlier) return earlier as T;
  if (typeof fresh !== 'object' || typeof earlier !== 'object' || !fresh || !earlier) return fresh;
  const isSame = Array.isArray(fresh)
    ? Array.isArray(earlier) && shareItems(fresh, earlier)
    : !Array.isArray(earlier) && shareFields(fresh as Fields, earlier as Fields);
  return isSame ? (earlier as T) : fresh;
}

type Fields = Record<string, unknown>;

// These run for each field of each pod, so they allocate nothing.
function shareItems(items: unknown[], known: readonly unknown[]): boolean {
  let isSame = items.length === known.length;
  for (let index = 0; index < items.length && index < known.length; index++) {
    if (items[index] === known[index] || sharing(items[index], known[index]) === known[index])
      items[index] = known[index];
    else isSame = false;
  }
  return isSame;
}

function shareFields(fields: Fields, known: Fields): boolean {
  let isSame = true;
  let count = 0;
  for (const key in fields) {
    count++;
    const field = fields[key];
    const other = known[key];
    // `__proto__` would give an object that is no field.
    const isKnown = typeof other === 'object' || other === undefined ? Object.hasOwn(known, key) : true;
    if (!isKnown || sharing(field, other) !== other) isSame = false;
    else if (field !== undefined) fields[key] = other;
  }
  if (isSame) for (const _ in known) count--;
  return isSame && count === 0;
}
