// Objects come from servers, recordings and pastes, so no shape is trusted: a wrong type reads as absent.

export type JsonObject = Record<string, unknown>;

const EMPTY: JsonObject = Object.freeze({});

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : EMPTY;
}

export function parseObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function objectsOf(value: unknown): JsonObject[] {
  return listOf(value).map(objectOf);
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function stringsOf(value: unknown): string[] {
  return listOf(value).filter((item) => typeof item === 'string');
}

export function numberOf(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

/** Ports and quantities may be written as strings or as numbers. */
export function scalarOf(value: unknown): string | undefined {
  return stringOf(value) ?? numberOf(value)?.toString();
}

export function scalarsOf(value: unknown): Readonly<Record<string, string>> {
  if (!isObject(value)) return EMPTY as Record<string, never>;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, scalarOf(item) ?? '0'] as const));
}

export function timeOf(value: unknown): number | undefined {
  // Runtimes report a container that never started as started in 1970.
  const time = typeof value === 'string' ? Date.parse(value) : NaN;
  return time > 0 ? time : undefined;
}
