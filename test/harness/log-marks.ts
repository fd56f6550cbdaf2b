import { Explorer } from '../../src/app/explorer';
import { isProblem, type Finding } from '../../src/core/model/finding';
import { sameRef, type ObjectRef } from '../../src/core/model/ref';
import { DEFAULT_LOG_OPTIONS, type LogView } from '../../src/protocol/logs';
import type { SourceSpec } from '../../src/protocol/worker';
import { waitFor } from './lab/wait';

const withoutNumbers = (text: string) => text.replace(/\d+|\s+/g, '');

/** What problems quote from the logs of their own subjects. */
function quotedLines(findings: readonly Finding[]): { subject: ObjectRef; text: string }[] {
  return findings.filter(isProblem).flatMap(({ subject, pods, evidence }) =>
    evidence.flatMap(({ origin, text }) => {
      if (origin?.type !== 'log') return [];
      const isOwn = subject && pods.some((pod) => sameRef(pod, origin.pod));
      return { subject: isOwn ? subject : origin.pod, text };
    }),
  );
}

/** Opens each subject's log, and waits until each quoted line has the mark of a finding that offers fixes. */
export async function awaitLogMarks(source: SourceSpec, findings: readonly Finding[], timeoutMs = 90_000) {
  const quoted = quotedLines(findings);
  if (quoted.length === 0) return;
  const views = new Map<string, LogView>();
  const explorer = new Explorer((event) => event.type === 'log' && views.set(event.id, event.view));
  const unmarked = ({ subject, text }: (typeof quoted)[number]) => {
    const { marks = [], chains = [], text: shown = '' } = views.get(subject.name) ?? {};
    const lines = shown.split('\n').map(withoutNumbers);
    return !marks.some(
      ({ findingId, range, repeats }) =>
        chains.some((chain) => chain.some(({ id }) => id === findingId) && chain[0]!.fixes.length > 0) &&
        [range, ...repeats].some(({ line }) => lines[line - 1]!.includes(withoutNumbers(text).slice(0, 100))),
    );
  };
  try {
    await explorer.open(source);
    for (const { subject } of quoted)
      await explorer.openLog(subject.name, { object: subject }, { ...DEFAULT_LOG_OPTIONS, isRaw: true });
    const check = () => {
      const missing = quoted.find(unmarked);
      if (missing)
        throw new Error(`${missing.text}\nhas none in\n${views.get(missing.subject.name)?.text.slice(-1500)}`);
      return true;
    };
    await waitFor('the marks of quoted lines', check, { timeoutMs, intervalMs: 200 });
  } finally {
    explorer.close();
  }
}
