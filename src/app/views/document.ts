import { isNode, LineCounter, parseDocument, stringify } from 'yaml';
import { InputError } from '../../core/model/input-error';
import type { FieldPath, Origin } from '../../core/model/origin';
import { oneLine } from '../../core/report/words';
import type { DocumentView } from '../../protocol/worker';
import type { Assessment } from './assessment';

/** The text behind a piece of evidence, and its line there. */
export async function documentOf({ source, world }: Assessment, origin: Origin): Promise<DocumentView> {
  if (origin.type === 'field') {
    const text = stringify(await source.object(origin.object), { lineWidth: 0, aliasDuplicateObjects: false });
    return { text, line: lineOf(text, origin.path) };
  }
  const lines = origin.type === 'log' ? world.log(origin.pod, origin.container) : undefined;
  if (!lines || origin.type !== 'log') throw new InputError('That text is no longer at hand');
  return { text: lines.map((line) => line.split('\t').map(oneLine).join('\t')).join('\n'), line: origin.line };
}

/** The object is fetched afresh and the field may be gone, so this falls back on its nearest parent. */
function lineOf(text: string, path: FieldPath): number {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter });
  for (let depth = path.length; depth > 0; depth--) {
    const node: unknown = document.getIn(path.slice(0, depth), true);
    if (isNode(node) && node.range) return lineCounter.linePos(node.range[0]).line;
  }
  return 1;
}
