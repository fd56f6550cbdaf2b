import type { Explanation } from '../../core/engine/explain';
import { chainsOf, isProblem, type Finding } from '../../core/model/finding';
import type { Mark } from '../../core/model/marks';
import { reportMarkdown } from '../../core/report/markdown';
import type { ExplanationView, TextFindingView } from '../../protocol/panel';
import type { TextView } from '../../protocol/text';
import { findingView } from './finding';
import { fixViews } from './fixes';

// These bound what the main thread has to receive and draw.
const MAX_CHAINS = 50;
const MAX_MARKS = 500;
const MAX_REPEATS = 2000;
const MAX_FOLDS = 5000;
const MAX_HARMLESS_LISTED = 10;

export function textView(explanation: Explanation): TextView {
  const chains = chainsOf(explanation.report.findings);
  const shown = chains.slice(0, MAX_CHAINS);
  const root = shown.flat().find(isProblem);
  const ids = new Set(shown.flat().map(({ id }) => id));
  const marks = explanation.marks.filter(({ findingId }) => findingId === undefined || ids.has(findingId));
  const view: ExplanationView = {
    // A text can show a fault, but never that there is none.
    health: !root ? 'unknown' : root.severity === 'error' ? 'error' : 'warning',
    verdict: root?.summary ?? (chains.length > 0 ? 'This text proves no cause.' : 'This text shows no known cause.'),
    rootId: root?.id,
    chains: shown.map(chainView),
    harmless: marks
      .filter(({ role }) => role === 'harmless')
      .slice(0, MAX_HARMLESS_LISTED)
      .map(({ range, note, detail }) => ({
        id: `harmless#${range.line}`,
        text: detail ?? note,
        from: `Line ${range.line}`,
        origin: { type: 'text', ...range },
      })),
    advice: explanation.advice,
    markdown: reportMarkdown(explanation.world, {}, explanation.report, { advice: explanation.advice }),
    gaps: [
      ...explanation.report.gaps,
      ...(chains.length > MAX_CHAINS ? [`Only the first ${MAX_CHAINS} of ${chains.length} causes are shown`] : []),
      ...(marks.length > MAX_MARKS ? [`Only ${MAX_MARKS} of ${marks.length} lines that matter are marked`] : []),
    ],
  };
  return {
    explanation: view,
    chains: view.chains,
    marks: bounded(marks),
    folds: explanation.folds.slice(0, MAX_FOLDS),
  };
}

export function chainView(chain: readonly Finding[]): TextFindingView[] {
  return chain.map((finding) => ({
    ...findingView(finding, (origin) => origin.type === 'text'),
    // A chain's first fix is shown beside it, and may say the same.
    ...(!finding.causedBy && finding.fixes[0]?.detail === finding.toSettle && { toSettle: undefined }),
    brief: finding.brief,
    fixes: fixViews(finding),
    canProbe: finding.cause.startsWith('stream.'),
  }));
}

/** The weightiest come first, and have the first call on the repeats. */
function bounded(marks: readonly Mark[]): Mark[] {
  const weight = ({ role }: Mark): number => ['cause', 'symptom', 'evidence', 'harmless'].indexOf(role);
  let room = MAX_REPEATS;
  return marks
    .toSorted((a, b) => weight(a) - weight(b))
    .slice(0, MAX_MARKS)
    .map((mark) => {
      const repeats = mark.repeats.slice(0, room);
      room -= repeats.length;
      return { ...mark, repeats };
    });
}
