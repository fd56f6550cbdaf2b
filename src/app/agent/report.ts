// A report as an answer: its first root causes in full, and the others by name.
import { chainsOf, isOfStreams, isProblem, type Evidence, type Finding, type Report } from '../../core/model/finding';
import { fullName, sameRef } from '../../core/model/ref';
import { clipped, counted } from '../../core/util/format';
import { fitting, MAX_DATA, type Answer } from './answer';

const MAX_IN_FULL = 3;
const MAX_GAPS = 8;
const MAX_LINE = 240;
/** For the causes that are only named. */
const ROOM_FOR_REST = 1500;

export interface ReportOptions {
  /** As for a terminal. It is given a part of the report. */
  print: (part: Report) => string;
  /** How to ask for a cause that is only named. */
  narrower: string;
  /** The lead if there is no problem. */
  calm: string;
  /** Something was not read, without which the report is no all-clear. */
  isIncomplete?: boolean;
}

export function reportAnswer(report: Report, { print, narrower, calm, isIncomplete }: ReportOptions): Answer {
  // Without the first fault of the cluster itself, the part would read as an all-clear.
  const rank = (chain: readonly Finding[]): number =>
    chain.some((each) => isProblem(each) && !isOfStreams(each)) ? 0 : 1;
  const chains = chainsOf(report.findings).sort((a, b) => rank(a) - rank(b));
  const gaps = report.gaps.slice(0, MAX_GAPS).map((gap) => clipped(gap, 2 * MAX_LINE));
  const printFirst = (count: number): string =>
    print({ ...report, findings: chains.slice(0, count).flatMap(withoutRepeats), gaps });
  let inFull = Math.min(chains.length, MAX_IN_FULL);
  while (inFull > 1 && printFirst(inFull).length > MAX_DATA - ROOM_FOR_REST) inFull--;
  const rest = chains.slice(inFull).flatMap(([root]) => root ?? []);
  const named = fitting(rest.map(rootLine), ROOM_FOR_REST);
  const moreGaps = report.gaps.length - gaps.length;
  const unread = gaps.length > 0 ? ' Part of it could not be read or checked, so this is no all-clear.' : '';
  const unnamed = named.length < rest.length ? `, of which ${named.length} are named` : '';
  return {
    lead: leadOf(chains) ?? (isIncomplete ? 'No verdict: not all of it could be read.' : calm + unread),
    data: [printFirst(inFull), ...(named.length > 0 ? ['', 'Also:', ...named] : [])].join('\n'),
    notes: [
      ...(rest.length > 0 ? [`Left out: ${counted(rest.length, 'more finding')}${unnamed}. ${narrower}`] : []),
      ...(moreGaps > 0 ? [`Left out: ${counted(moreGaps, 'more thing')} that could not be read. ${narrower}`] : []),
    ],
  };
}

/** A person skims what is said twice, and a model pays for it. A quote of a file stays, for its line number. */
function withoutRepeats(chain: readonly Finding[]): Finding[] {
  const isImpact = ({ cause, causedBy, subject }: Finding): boolean =>
    cause === 'rollout.stalled' && causedBy !== null && sameRef(subject, chain[0]?.subject);
  const said = chain.map(({ summary }) => summary);
  const isNew = ({ text, origin }: Evidence): boolean =>
    origin?.type === 'text' || (!said.some((each) => each.includes(text)) && said.push(text) > 0);
  return chain.flatMap((finding) =>
    isImpact(finding) ? [] : { ...finding, evidence: finding.evidence.filter(isNew) },
  );
}

function leadOf(chains: readonly Finding[][]): string | undefined {
  const faults = chains.filter((chain) => chain.some(isProblem));
  const root = faults[0]?.[0];
  const among = faults.length > 1 ? `, the first of ${faults.length}` : '';
  return root && `Root cause: ${root.cause} (${root.certainty})${among}.`;
}

function rootLine({ severity, cause, subject, brief }: Finding): string {
  return clipped(`  ${severity} ${cause}${subject ? ` ${fullName(subject)}` : ''}: ${brief}`, MAX_LINE);
}
