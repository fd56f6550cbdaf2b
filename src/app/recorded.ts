import { clientMessage } from '../cluster/http/errors';
import type { Recording } from '../cluster/recording/recording-format';
import { sourceOf, summarizeEvidence } from '../core/evidence/sources';
import { summarize } from '../core/kinds/summarize';
import type { Facts } from '../core/model/facts';
import type { Observations } from '../core/model/observations';
import { trimCustomResource } from '../core/redact/custom-resources';
import { withWords, type Journal } from '../core/model/journal';
import { Redactor } from '../core/redact/redactor';
import { SecondPass } from '../core/redact/second-pass';

/**
 * Keeps no more than a live source does: the file may be a dump, or edited, or saved by a release that knew fewer
 * secrets. A Secret only tells what to mask.
 */
export function redactRecording(recording: Recording): Recording {
  const redactor = new Redactor();
  const why = <T extends { why?: string }>(each: T): T => (each.why ? { ...each, why: redactor.text(each.why) } : each);
  const objects = redactor
    .objects(recording.objects)
    .filter(({ kind }) => kind !== 'Secret')
    .map(trimCustomResource);
  const secondPass = new SecondPass(redactor);
  let facts: Facts[] | undefined;
  return {
    ...recording,
    objects,
    answers: recording.answers.map((saved) => {
      const answer = sourceOf(saved).maskAgain?.(saved, redactor) ?? saved;
      if (answer.type !== 'log') return answer;
      facts ??= objects.flatMap((object) => summarize(object) ?? []);
      return secondPass.log(answer, facts);
    }),
    journal: recording.journal && redactJournal(recording.journal, redactor),
    coverage: recording.coverage.map(why),
    unanswered: recording.unanswered.map(why),
    unread: recording.unread?.map((gap) => redactor.text(gap)),
    clientErrors: recording.clientErrors.map(({ url, text }) => ({
      url: redactor.text(url),
      text: redactor.text(text),
    })),
  };
}

function redactJournal({ since, entries, faults }: Journal, redactor: Redactor): Journal {
  return {
    since,
    entries: entries.map((entry) => ({ ...entry, text: redactor.text(entry.text, entry.subject?.namespace) })),
    faults: faults.map((fault) => withWords(fault, (text) => redactor.text(text, fault.subject.namespace))),
  };
}

/** A snapshot masks each object as it arrives, before the later ones have told it their secrets. */
export function afterSecondPass(recording: Recording, facts: readonly Facts[], secondPass: SecondPass): Recording {
  return {
    ...recording,
    objects: recording.objects.map((object) => secondPass.object(object)),
    answers: recording.answers.map((answer) => (answer.type === 'log' ? secondPass.log(answer, facts) : answer)),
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
    answers: recording.answers.map(summarizeEvidence),
    unanswered: recording.unanswered,
    unread: recording.unread,
    streams: recording.streams,
    probes: recording.probes,
    journal: recording.journal,
  };
}
