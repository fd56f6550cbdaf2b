import type { Message } from '../model/facts';
import type { MessagePattern } from '../patterns/message-pattern';
import type { Match, World } from '../world/world';

const PERSON = /(?:^|[\s(])(?:I|I['’](?:m|ve|d)|[Ww]e|[Ww]e['’](?:re|ve)|[Mm]y|[Oo]ur|[Ii]f you|[Ww]hen you) [a-z]/;
const QUESTION = /^(?:How|Why|What|Does|Did|Is|Has|Have|Any|Maybe|Could (?:it|this)|Can (?:you|it|this))\b.{0,400}\?$/;

/** A person quotes the error in a sentence of their own. */
export function isProse({ message: { source, level, text }, match }: Match): boolean {
  return source === 'text' && !level && (PERSON.test(text.slice(0, match.index)) || QUESTION.test(text));
}

/** A line that a person wrote. */
export function isSentence(text: string): boolean {
  return PERSON.test(text) || QUESTION.test(text);
}

/** The messages in which a program shows one of these patterns. */
export function programMessages(world: World, ...patterns: MessagePattern[]): Set<Message> {
  const matches = patterns.flatMap((each) => world.matching(each));
  return new Set(matches.filter((each) => !isProse(each)).map(({ message }) => message));
}
