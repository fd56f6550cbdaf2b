import { summarizeAnswer } from '../cluster/answers';
import { clientMessage } from '../cluster/errors';
import type { Recording } from '../cluster/recording-format';
import type { Facts } from '../core/model/facts';
import type { Observations } from '../core/model/observations';
import { summarize } from '../core/objects/summarize';
import { Redactor } from '../core/secrets/redactor';

/** Redacts again: the file may have been edited, or saved by a release that knew fewer secrets. */
export function redactRecording(recording: Recording): Recording {
  const redactor = new Redactor();
  return {
    ...recording,
    objects: recording.objects.map((object) => redactor.object(object)),
    answers: recording.answers.map((answer) =>
      answer.type === 'log'
        ? { ...answer, lines: answer.lines.map((line) => redactor.text(line, answer.pod.namespace)) }
        : answer,
    ),
  };
}

/** `facts` stands in for the recording's objects where those were not kept. */
export function observationsOf(recording: Recording, facts?: readonly Facts[]): Observations {
  return {
    now: Date.parse(recording.savedAt),
    context: recording.context,
    facts: facts ?? recording.objects.flatMap((object) => summarize(object) ?? []),
    messages: recording.clientErrors.map(({ url, text }) => clientMessage(url, text)),
    coverage: recording.coverage,
    answers: recording.answers.map(summarizeAnswer),
    unanswered: recording.unanswered,
    streams: recording.streams,
    probes: recording.probes,
  };
}
