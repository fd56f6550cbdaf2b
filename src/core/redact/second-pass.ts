import type { Facts, Message } from '../model/facts';
import type { EvidenceResult, Observations } from '../model/observations';
import type { ObjectRef } from '../model/ref';
import { withWords } from '../model/journal';
import { append } from '../util/collections';
import type { JsonObject } from '../util/json';
import { loginPasswords, passwordLikeWords } from './bare-words';
import type { Redactor } from './redactor';
import { maskUnaccounted, shownBy, takesSecrets } from './unaccounted';

type Log = Extract<EvidenceResult, { type: 'log' }>;
type Config = Extract<EvidenceResult, { type: 'config' }>;

/**
 * Masks what one object or one log alone does not give away: the copy of a password that only an object read later
 * calls one, and the password-like words of a container that takes values from a Secret. It runs on every batch of
 * changes, so it remembers its results.
 */
export class SecondPass {
  private readonly logs = new WeakMap<Log, { secrets: number; masked: Log }>();
  /** By namespace. Sibling pods share most parts of their summaries. */
  private readonly parts = new Map<string | undefined, { secrets: number; done: WeakMap<object, unknown> }>();

  constructor(private readonly redactor: Redactor) {}

  observations(observations: Observations): Observations {
    const facts = observations.facts.map((each) => this.facts(each));
    const answers = observations.answers.map((answer): EvidenceResult => {
      if (answer.type === 'list') return { ...answer, facts: answer.facts.map((each) => this.facts(each)) };
      if (answer.type === 'config') return this.config(answer);
      return answer.type === 'log' ? this.log(answer, facts) : answer;
    });
    const { journal } = observations;
    const faults = (journal?.faults ?? []).map((fault) =>
      withWords(fault, (text) => this.redactor.textWithoutCopies(text, fault.subject.namespace)),
    );
    return { ...observations, facts, answers, journal: journal && { ...journal, faults } };
  }

  object(raw: JsonObject): JsonObject {
    return this.redactor.objectWithoutCopies(raw);
  }

  log(log: Log, facts: readonly Facts[]): Log {
    const { pod, container } = log;
    const secrets = this.redactor.secretCount(pod.namespace);
    const earlier = this.logs.get(log);
    if (earlier?.secrets === secrets) return earlier.masked;
    const copied = (earlier?.masked ?? log).lines.map((line) => this.redactor.lineWithoutSecrets(line, pod.namespace));
    // A pod that is gone may have taken any.
    const isSafe = earlier || takesSecrets(facts, pod, container) === false;
    const masked = { ...log, lines: isSafe ? copied : maskUnaccounted(copied, () => shownBy(facts, pod.namespace)) };
    this.logs.set(log, { secrets, masked });
    return masked;
  }

  private config(config: Config): Config {
    const mask = (text: string | undefined): string | undefined =>
      text && this.redactor.textWithoutCopies(text, config.workload.namespace);
    const objects = config.objects.map(({ history, ...object }) => ({
      ...object,
      quoted: object.quoted.filter(({ text }) => mask(text) === text),
      history: history && {
        ...history,
        changes: history.changes.map((each) => ({ ...each, before: mask(each.before), after: mask(each.after) })),
      },
    }));
    return { ...config, objects };
  }

  private facts(facts: Facts): Facts {
    const { namespace } = facts.ref;
    const secrets = this.redactor.secretCount(namespace);
    if (secrets === 0) return facts;
    let parts = this.parts.get(namespace);
    if (parts?.secrets !== secrets) this.parts.set(namespace, (parts = { secrets, done: new WeakMap() }));
    return (parts.done.get(facts) as Facts | undefined) ?? this.redactor.withoutCopies(facts, namespace, parts.done);
  }
}

/** The same for a paste, which may not show a log's writer. If it shows none that takes a Secret, only logins go. */
export function withoutUnaccounted(observations: Observations): Observations {
  const { facts } = observations;
  const takers = facts.filter((each) => takesSecrets([each], each.ref));
  const find = takers.length > 0 ? passwordLikeWords : loginPasswords;
  const byName = new Map<string, Facts[]>();
  for (const each of facts) append(byName, each.ref.name, each);
  const shown = new Map<string | undefined, string>();
  const mask = (lines: readonly string[], writer?: ObjectRef, container?: string): readonly string[] => {
    // A line whose writer is not shown may be from any of them.
    const writers = writer && byName.get(writer.name);
    if (writers && takesSecrets(writers, writer, container) === false) return lines;
    const namespace = (writer ?? takers[0]?.ref)?.namespace;
    const objects = (): string => {
      if (!shown.has(namespace)) shown.set(namespace, shownBy(facts, namespace));
      return shown.get(namespace) ?? '';
    };
    return maskUnaccounted(lines, objects, find);
  };
  const maskMessage = (message: Message): Message => {
    const { source, text, section, subject, container } = message;
    if (source !== 'text' || (section?.command && !section.isLog)) return message;
    return { ...message, text: mask([text], subject, container)[0] ?? '' };
  };
  return {
    ...observations,
    messages: observations.messages.map(maskMessage),
    answers: observations.answers.map((answer) =>
      answer.type === 'log' ? { ...answer, lines: mask(answer.lines, answer.pod, answer.container) } : answer,
    ),
  };
}
