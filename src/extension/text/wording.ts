import type { Mark } from '../../core/model/marks';
import type { TextFindingView } from '../../protocol/panel';
import { roleOfFirst } from '../../protocol/role';
import type { MarksView } from '../../protocol/marks';
import { findingOf } from './marked';

export function grouped(count: number): string {
  return count.toLocaleString('en-US');
}

/** `Root cause`, `Likely root cause`: a guess must not read as a fact where there is no room for the certainty. */
export function headLabel(finding: TextFindingView): string {
  const role = roleOfFirst(finding);
  if (role !== 'Root cause' || finding.certainty === 'confirmed') return role;
  return `${finding.certainty === 'likely' ? 'Likely' : 'Possible'} root cause`;
}

/** For the line's end and the Problems view. It names the role, which is then not told by colour alone. */
export function noteOf(view: MarksView, { role, note, count, findingId }: Mark): string {
  const finding = findingOf(view, findingId)?.finding;
  const label = role === 'symptom' ? 'Symptom: ' : role === 'cause' && finding ? `${headLabel(finding)}: ` : '';
  return `${label}${note}${count > 1 ? ` ×${grouped(count)}` : ''}`;
}
