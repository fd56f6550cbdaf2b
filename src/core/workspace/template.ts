// The objects of a Helm template, in which each field leads to its line there or in the values.
import type { TextRange } from '../model/origin';
import { readYaml, type YamlFile } from '../parse/manifests';
import { fieldOf, isUnknown, joined, textOf, type Field } from './fields';
import { declarationsIn } from './file-index';
import { MARKER, outlineOf, type Outline } from './template-outline';

/** `root` is what the template knows as `$`. */
export function objectsOfTemplate(file: string, text: string, root: Field): Field[] {
  const outline = outlineOf(text, root);
  const reread = (edited: string): Pick<YamlFile, 'documents'> => readOutline(edited, outlineOf(edited, root));
  return declarationsIn(file, 'template', text, reread, readOutline(text, outline)).map((declaration) =>
    filled(fieldOf(declaration), outline.values),
  );
}

function readOutline(template: string, { lines }: Outline): Pick<YamlFile, 'documents'> {
  const written = template.split('\n');
  const inTemplate = ({ line, column, endLine, endColumn }: TextRange): TextRange => {
    const { text = '', line: source = 1 } = lines[line - 1] ?? {};
    const original = written[source - 1] ?? '';
    const isAsWritten = line === endLine && original.startsWith(text.slice(0, endColumn - 1));
    const [from, to] = isAsWritten ? [column, endColumn] : [original.search(/\S|$/) + 1, original.length + 1];
    return { line: source, column: from, endLine: source, endColumn: to };
  };
  return {
    documents: readYaml(lines.map(({ text }) => text).join('\n')).documents.map((document) => ({
      value: document.value,
      placeOf(path) {
        const { range, isExact } = document.placeOf(path);
        return { range: inTemplate(range), isExact };
      },
    })),
  };
}

/** Puts the values in place of their markers. */
function filled(field: Field, values: readonly Field[]): Field {
  const { site, keys, items, value } = field;
  const partsOf = (text: string): Field[] =>
    text.split(MARKER).flatMap((piece, at) => (at % 2 ? (values[Number(piece)] ?? {}) : piece ? { value: piece } : []));
  const broughtBy = (line: Field, brought: Field): Field =>
    brought.site ? { ...brought, via: line.site } : { ...brought, site: line.site };
  if (keys) {
    const result = new Map<string, Field>();
    for (const [key, child] of keys) {
      const parts = partsOf(key);
      const [block] = parts;
      if (block?.keys && keys.size === 1) return broughtBy(child, block);
      if (block?.keys) for (const [name, each] of block.keys) result.set(name, broughtBy(child, each));
      else result.set(textOf(joined(parts, site)) ?? key, filled(child, values));
    }
    return { site, keys: result };
  }
  if (items) {
    const all = items.map((item) => filled(item, values));
    const [only] = all;
    if (all.length === 1 && only?.items && only.via) return only;
    return {
      site,
      items: all.flatMap((item) => (item.via && item.items?.map((each) => ({ ...each, via: item.via }))) || item),
    };
  }
  // A key with nothing below it has lost a block that is not known.
  if (value === null) return { site };
  if (typeof value !== 'string' || !MARKER.test(value)) return field;
  const parts = partsOf(value);
  const [only] = parts;
  return only && parts.length === 1 && !isUnknown(only) ? broughtBy(field, only) : joined(parts, site);
}
