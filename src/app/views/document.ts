import { isMap, isNode, isScalar, LineCounter, parseDocument, stringify } from 'yaml';
import { RequestError } from '../../cluster/http/errors';
import { isCustomKind } from '../../core/kinds/served';
import { InputError } from '../../core/model/input-error';
import type { FieldPath, Origin } from '../../core/model/origin';
import { fullName } from '../../core/model/ref';
import { oneLine } from '../../core/util/format';
import type { DocumentView } from '../../protocol/worker';
import type { Assessment } from './assessment';

const TRIMMED = '# Settings that may hold passwords are left out. kubectl get -o yaml shows them.\n';

/** The text behind a piece of evidence, and its line there. */
export async function documentOf({ source, world }: Assessment, origin: Origin): Promise<DocumentView> {
  if (origin.type === 'field') {
    const object = await source.object(origin.object).catch((error: unknown) => {
      const isGone = error instanceof RequestError && error.status === 404;
      throw isGone
        ? new InputError(`${fullName(origin.object)} no longer exists, so there is no YAML to show.`)
        : error;
    });
    const note = isCustomKind(origin.object.kind) ? TRIMMED : '';
    const text = note + stringify(object, { lineWidth: 0, aliasDuplicateObjects: false });
    return { text, line: lineOf(text, origin.path) };
  }
  const lines = origin.type === 'log' ? world.quotedLog(origin.pod, origin.container) : undefined;
  if (!lines || origin.type !== 'log') throw new InputError('That text is no longer at hand');
  return { text: lines.map((line) => line.split('\t').map(oneLine).join('\t')).join('\n'), line: origin.line };
}

/** The object is fetched afresh and the field may be gone, so this falls back on its nearest parent. */
function lineOf(text: string, path: FieldPath): number {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter });
  for (let depth = path.length; depth > 0; depth--) {
    const parent: unknown = document.getIn(path.slice(0, depth - 1), true);
    // A map or a list starts on the line after its key.
    const node: unknown = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path[depth - 1])?.key
      : document.getIn(path.slice(0, depth), true);
    if (isNode(node) && node.range) return lineCounter.linePos(node.range[0]).line;
  }
  return 1;
}
