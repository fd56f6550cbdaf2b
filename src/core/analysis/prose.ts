import type { Message } from '../model/facts';
import { patternsIn, type MessagePattern } from '../patterns/message-pattern';
import type { Match, World } from '../world/world';
import { CALLS_CLUSTER } from './disconnects/client-errors';
import { NOT_DONE } from './disconnects/rollout-waits';

const PERSON = /(?:^|[\s(])(?:I|I['’](?:m|ve|d)|[Ww]e|[Ww]e['’](?:re|ve)|[Mm]y|[Oo]ur|[Ii]f you|[Ww]hen you) [a-z]/;
const QUESTION = /^(?:How|Why|What|Does|Did|Is|Has|Have|Any|Maybe|Could (?:it|this)|Can (?:you|it|this))\b.{0,400}\?$/;
/** These only say which tool is speaking. */
const CONTEXT = [CALLS_CLUSTER, NOT_DONE];

/** A person quotes the error in a sentence of their own. */
export function isProse({ message: { source, level, text }, match }: Match): boolean {
  return source === 'text' && !level && (PERSON.test(text.slice(0, match.index)) || QUESTION.test(text));
}

/** The messages in which a program shows one of these patterns. */
export function saidByPrograms(world: World, ...patterns: MessagePattern[]): Set<Message> {
  const matches = patterns.flatMap((each) => world.matching(each));
  return new Set(matches.filter((each) => !isProse(each)).map(({ message }) => message));
}

/** The same, but for lines that show another pattern too: those are some other rule's to name. */
export function saidAlone(world: World, wording: MessagePattern): Message[] {
  return [...saidByPrograms(world, wording)].filter(({ text }) =>
    patternsIn(text)?.patterns.every((each) => each === wording || CONTEXT.includes(each)),
  );
}
