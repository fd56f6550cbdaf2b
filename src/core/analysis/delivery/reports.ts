// What the tools that deliver objects, and their controllers, report as failing.
import type { Detection } from '../../model/detection';
import type { Message, OtherFacts } from '../../model/facts';
import type { Evidence } from '../../model/finding';
import { ANY_KIND, UNNAMED } from '../../model/names';
import type { ObjectRef } from '../../model/ref';
import { messagePattern, type MessagePattern } from '../../patterns/message-pattern';
import { oneLine } from '../../util/format';
import type { Match, World } from '../../world/world';
import { activeMatches, captured, linesOf } from '../active-matches';
import { attribute } from '../attribution';
import { wasRetried } from './retries';

const SUCCEEDED = messagePattern([
  ['helm history', /^\s*\d{1,6}\s.{20,40}\sdeployed\s/, '7  Mon Mar  2 10:00:00 2026  deployed  till-1.2.0'],
  ['Flux', /Helm (?:install|upgrade) succeeded/, 'Helm upgrade succeeded for release shop/till.v7'],
  ['Flux', /Reconciliation finished in |stored artifact for /, 'Reconciliation finished in 1.2s, next run in 10m0s'],
  ['Argo CD', /Sync operation to \S{0,64} succeeded/, 'Sync operation to 4f2a9c1 succeeded'],
  ['Sealed Secrets', /unsealed successfully/, 'SealedSecret unsealed successfully'],
  ['External Secrets', /reconciled secret/, '"msg":"reconciled secret"'],
]);
const HISTORY_ROW = /^\s*\d{1,6}\s+[A-Z][a-z]{2} [A-Z][a-z]{2} /;
const LOGGED_NAME = /"name": ?"([\w.-]+)"|\b[A-Z]\w+\/([\w.-]+) - |\bapplication="?([\w./-]+)|\bName:"([\w.-]+)"/;
const MAX_GIST_LENGTH = 560;

/** Lines, statuses and events in these words, unless the object is well or suspended by now or a later line says so. */
export function reportsOf(world: World, ...patterns: MessagePattern[]): Match[] {
  return activeMatches(world, ...patterns).filter(({ message }) => {
    const state = otherFacts(world, message.subject)?.health?.state;
    return (
      state !== 'healthy' && state !== 'suspended' && !succeededLater(world, message) && !wasRetried(world, message)
    );
  });
}

function succeededLater(world: World, message: Message): boolean {
  const about = ({ text }: Message): string | undefined =>
    HISTORY_ROW.test(text) ? 'history' : captured(LOGGED_NAME, text);
  const name = message.source === 'text' && about(message);
  const end = (each: Message): number => linesOf(each).at(-1) ?? 0;
  const isLater = (later: Message): boolean =>
    later.section === message.section && end(later) > end(message) && about(later) === name;
  return !!name && world.matching(SUCCEEDED).some((each) => isLater(each.message));
}

export function otherFacts(world: World, ref: ObjectRef | undefined): OtherFacts | undefined {
  const facts = world.object(ref);
  return facts?.type === 'other' ? facts : undefined;
}

/** A wrapped error ends with its reason, so a long one loses its middle. */
export function gist(text: string, length = MAX_GIST_LENGTH): string {
  const line = oneLine(text.replace(/,? ?"stacktrace":.*/s, ''))
    .replace(/ {2,}/g, ' ')
    .trim();
  return line.length <= length ? line : `${line.slice(0, length * 0.4)}…${line.slice(1 - length * 0.6)}`;
}

/** A structured log's error, a whole row, or a line from where the words begin. */
export function wordsFrom({ message: { text, source }, match }: Match): string {
  const error = /\b(?:error|err)"?[=:] ?"(.+?)"(?:[,}]| "?[\w.]+"?=|$)/.exec(text)?.[1];
  return gist(error ?? (source === 'text' && !/^[\s\d]/.test(match[0]) ? text.slice(match.index) : text), 400);
}

export function gistEvidence({ text, origin }: Message): Evidence {
  return { text: gist(text), origin };
}

/** A controller's log has errors of all its objects, beside the one that a text is about. */
export function reported(world: World, message: Message): Omit<Detection, 'brief' | 'summary' | 'fixes'> {
  const said = attribute(world, message);
  return {
    ...said,
    tier: said.tier ?? (message.level && message.level !== 'fatal' ? 'secondary' : undefined),
    certainty: 'confirmed',
    evidence: [gistEvidence(message)],
    since: message.source === 'text' ? undefined : message.firstAt,
  };
}

/** `HelmRelease web`, or the stand-in where the input does not name the object. */
export function named(ref: ObjectRef | null | undefined, standIn: string): string {
  if (!ref || ref.name === UNNAMED || ref.kind === 'Pod') return standIn;
  return ref.kind === ANY_KIND ? ref.name : `${ref.kind} ${ref.name}`;
}

export type Advice = readonly (readonly [wording: RegExp, title: string, detail?: string])[];

/** The first row that fits. End the rows with one that fits anything. */
export function adviceFor(rows: Advice, text: string): { title: string; detail?: string }[] {
  const [, title, detail] = rows.find(([wording]) => wording.test(text)) ?? [];
  return title ? [{ title, detail }] : [];
}
