// What a line of any logger says of itself: when it was written, and about which pod.
import type { ObjectRef } from '../model/ref';

/** For times that lack them. A leap year, so that 29 February exists. */
const ASSUMED = { year: 2000, month: 1, day: 1 };
const MONTHS = 'JanFebMarAprMayJunJulAugSepOctNovDec';
const CLOCK = String.raw`(?<hour>\d\d):(?<minute>\d\d):(?<second>\d\d(?:[.,]\d{1,9})?)`;
const MONTH_NAME = String.raw`(?<monthName>${MONTHS.replace(/(?<=[a-z])(?=[A-Z])/g, '|')})`;
const ZONE = String.raw`(?: ?(?<zone>[+-]\d\d):?(?<zoneMinutes>\d\d)\b)?`;
// The program's own stamp comes before that of whatever collected its output, which may have been buffered.
const TIMES = [
  String.raw`(?:^|\s)[IWEF](?<month>\d\d)(?<day>\d\d) ${CLOCK}`,
  String.raw`(?<year>\d{4})[-/](?<month>\d\d)[-/](?<day>\d\d)(?:T|,? |_)${CLOCK}${ZONE}`,
  String.raw`(?<day>\d\d?)[ /-]${MONTH_NAME}[ /-](?<year>\d{4})[ :]${CLOCK}`,
  String.raw`${MONTH_NAME} {1,2}(?<day>\d\d?)(?:,? (?<year>\d{4}))? ${CLOCK}`,
  String.raw`^\[?${CLOCK}`,
].map((source) => new RegExp(source));
const EPOCH = /(?:^|"(?:ts|time|timestamp)": ?"?|\bts=)(1\d{9}(?:\.\d{1,9}|\d{3})?|1\.\d{1,18}e\+09)\b/;
/** A time further in is part of what is said. JSON has its fields in any order. */
const HEADER_LENGTH = 80;

export function timeOfLine(text: string): number | undefined {
  const header = text.startsWith('{') ? text : text.slice(0, HEADER_LENGTH);
  const epoch = Number(EPOCH.exec(header)?.[1]);
  if (epoch) return epoch < 1e11 ? epoch * 1000 : epoch;
  for (const pattern of TIMES) {
    const parts = pattern.exec(header)?.groups;
    if (parts) return timeFrom(parts);
  }
  return undefined;
}

function timeFrom(parts: Partial<Record<string, string>>): number {
  const { year = ASSUMED.year, day = ASSUMED.day, monthName, hour, minute, second = '', zone, zoneMinutes } = parts;
  const month = monthName ? MONTHS.indexOf(monthName) / 3 + 1 : Number(parts.month ?? ASSUMED.month);
  const offset = zone ? Number(zone) * 60 + Number(`${zone[0]}${zoneMinutes}`) : 0;
  const start = Date.UTC(Number(year), month - 1, Number(day), Number(hour), Number(minute) - offset);
  return start + Math.round(Number(second.replace(',', '.')) * 1000);
}

/** The quotes and breaks that a logger escaped, however many times over, as the program wrote them. */
export function unescaped(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(/\\{1,8}(?:(["'/])|u00([2-7][\da-f])|[nt])/g, (_, plain?: string, code?: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : (plain ?? ' '),
  );
}

// How the kubelet and the scheduler name the pod that a line is about. Other programs log a `pod` field too.
const OLD_POD =
  /(?<![\w.-])([a-z\d][a-z\d.-]{0,252})_([a-z\d][a-z\d-]{0,62})\([\da-f-]{32,36}\)(?::([a-z\d-]{1,63})")?/;
const NEW_POD = /\bpod="([a-z\d-]{1,63})\/([a-z\d.-]{1,253})"/;
const FROM_NODE_OR_SCHEDULER =
  /podUID=|\b(?:pod_workers|kuberuntime_\w{1,30}|prober|kubelet\w{0,30}|schedule_one|scheduler|factory)\.go:/;
const CONTAINER = /"StartContainer" for "([a-z\d-]{1,63})"|\bcontainer(?:Name)?="?([a-z\d-]{1,63})["\s]/;

export function podNamedIn(text: string): { subject: ObjectRef; container?: string } | undefined {
  const [, oldName, oldNamespace, oldContainer] = OLD_POD.exec(text) ?? [];
  const [, namespace = oldNamespace, name = oldName] = (FROM_NODE_OR_SCHEDULER.test(text) && NEW_POD.exec(text)) || [];
  if (!name) return undefined;
  const [, started, container = started ?? oldContainer] = CONTAINER.exec(text) ?? [];
  return { subject: { kind: 'Pod', namespace, name }, container };
}
