import type { Mark } from '../core/model/marks';
import type { TextFindingView } from './panel';

/** The lines that matter, and the findings that their marks name. */
export interface MarksView {
  marks: Mark[];
  chains: TextFindingView[][];
}
