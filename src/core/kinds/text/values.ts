// Values as kubectl prints them for people.

export const AGE = String.raw`(?:(?:\d{1,5}[smhdy]){1,3}|<(?:unknown|invalid)>)`;
export const NAME = String.raw`[a-z\d][a-z\d.-]{0,252}`;

const UNIT_SECONDS: Partial<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400, y: 31_536_000 };

/** `5m33s`. */
export function secondsOf(age: string | undefined): number | undefined {
  const parts = [...(age ?? '').matchAll(/(\d{1,5})([smhdy])/g)];
  if (parts.length === 0) return undefined;
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_SECONDS[unit] ?? 0), 0);
}

/** `Tue, 04 Sep 2018 22:04:01 +0000`, as the API would give it. */
export function isoTime(text: string | undefined): string | undefined {
  const time = Date.parse(text ?? '');
  return time > 0 ? new Date(time).toISOString() : undefined;
}

/** Undefined for `<none>`, `<unset>`, and whatever else stands in for a value. */
export function given(text: string | undefined): string | undefined {
  return text && !/^<[^<>]*>$/.test(text) ? text : undefined;
}

export function items(text: string | undefined): string[] {
  return (
    given(text)
      ?.split(/[,\s]+/)
      .filter(Boolean) ?? []
  );
}

/** `app=web,tier=front`. */
export function labelsIn(pairs: readonly string[]): Record<string, string> {
  return Object.fromEntries(
    pairs.flatMap((pair) => {
      const [, key, value = ''] = /^([\w./-]+)=([\w.-]*)$/.exec(pair) ?? [];
      return key ? [[key, value]] : [];
    }),
  );
}

/** People mask addresses as `x.x.x.x`. */
export function ipOrNothing(text: string | undefined): string | undefined {
  return text && /^(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{0,4}:[\da-f:]{2,38})$/.test(text) ? text : undefined;
}

/** The addresses of `10.0.0.1:80,10.0.0.2:80 + 3 more...`. */
export function addressesOf(text: string | undefined): { ip: string }[] {
  const ips = items(text).flatMap((item) => ipOrNothing(item.replace(/^\[(.*)\]:\d+$|^([\d.]+):\d+$/, '$1$2')) ?? []);
  return [...new Set(ips)].map((ip) => ({ ip }));
}

export function portOf(text: string): number | string {
  return /^\d+$/.test(text) ? Number(text) : text;
}
