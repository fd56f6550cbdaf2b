// What kustomizations make of an object: their patches, images and replicas.
import { readYaml, type YamlFile } from '../parse/manifests';
import { objectOf, stringOf } from '../util/json';
import { below, changedAt, fieldOf, joined, merged, textOf, type Declaration, type Field } from './fields';
import { declarationsIn, type FileIndex } from './file-index';
import { renamed } from './kustomizations';
import { folderOf, resolved } from './paths';

/** The reader takes only mappings, so a JSON patch is read as the value of this key. */
const OPERATIONS = 'operations';

export function kustomized(index: FileIndex, base: Declaration, steps: readonly Declaration[]): Field {
  const kind = stringOf(base.document.value.kind);
  const name = stringOf(objectOf(base.document.value.metadata).name) ?? '';
  let object = fieldOf(base);
  for (const [depth, step] of steps.entries()) {
    // A patch may use any name that the object has had.
    const names = steps.slice(0, depth + 1).map((_, count) => renamed(name, steps.slice(0, count)));
    const kustomization = fieldOf(step);
    const entries = (key: string): readonly Field[] => below(kustomization, key)?.items ?? [];
    for (const entry of ['patchesStrategicMerge', 'patches', 'patchesJson6902'].flatMap(entries)) {
      const target = below(entry, 'target');
      if (target && !selects(target, object, kind, names)) continue;
      for (const patch of patchesOf(index, step, entry)) {
        const operations = below(patch, OPERATIONS)?.items;
        const isNamed =
          textOf(below(patch, 'kind')) === kind && names.includes(textOf(below(patch, 'metadata', 'name')) ?? '');
        if (operations && target) object = operations.reduce(withOperation, object);
        else if (target || isNamed) object = merged(object, withoutIdentity(patch), 'strategic');
      }
    }
    for (const entry of entries('replicas'))
      if (names.includes(textOf(below(entry, 'name')) ?? ''))
        object = changedAt(object, ['spec', 'replicas'], (old) => below(entry, 'count') ?? old);
    object = entries('images').reduce(withImage, object);
  }
  return object;
}

function selects(target: Field, object: Field, kind: string | undefined, names: readonly string[]): boolean {
  const fits = (key: string, values: readonly string[]): boolean => {
    const pattern = textOf(below(target, key));
    try {
      return !pattern || values.some((value) => new RegExp(`^(?:${pattern})$`).test(value));
    } catch {
      return false;
    }
  };
  const has = (selector: string, marks: string): boolean =>
    (textOf(below(target, selector))?.split(',') ?? []).every((term) => {
      const [key = '', wanted] = term.split(/==?/).map((word) => word.trim());
      const value = textOf(below(object, 'metadata', marks, key));
      return wanted === undefined ? value !== undefined : value === wanted;
    });
  return (
    fits('kind', [kind ?? '']) &&
    fits('name', names) &&
    has('labelSelector', 'labels') &&
    has('annotationSelector', 'annotations')
  );
}

function patchesOf(index: FileIndex, kustomization: Declaration, entry: Field): Field[] {
  const source = below(entry, 'patch') ?? below(entry, 'path') ?? entry;
  const written = textOf(source) ?? '';
  if (!written.includes('\n')) {
    const file = resolved(folderOf(kustomization.file), written);
    return declarationsIn(file, 'patch', index.text(file), readPatch).map((each) => fieldOf(each));
  }
  const { file, text, document } = kustomization;
  const { line } = document.placeOf(source.site?.path ?? []).range;
  // With the lines around it blanked, an inline patch is read at its own place in the file.
  const readInline = (whole: string): Pick<YamlFile, 'documents'> => {
    const lines = whole.split('\n');
    const indent =
      lines
        .slice(line)
        .find((each) => each.trim())
        ?.search(/\S/) ?? 0;
    const end = lines.findIndex((each, at) => at >= line && each.trim() && each.search(/\S/) < indent);
    const inner = lines.slice(line, end < 0 ? undefined : end);
    return readPatch('\n'.repeat(line) + inner.map((each) => each.replace(/^\s+---\s*$/, '---')).join('\n'));
  };
  return declarationsIn(file, 'patch', text, readInline).map((each) => fieldOf(each));
}

function readPatch(text: string): Pick<YamlFile, 'documents'> {
  const file = readYaml(text);
  if (file.documents.length > 0) return file;
  const { documents } = readYaml(`${OPERATIONS}:\n${text.replace(/^---.*/m, '')}`);
  return {
    documents: documents.map((document) => ({
      value: document.value,
      placeOf(path) {
        const { range, isExact } = document.placeOf(path);
        return { range: { ...range, line: range.line - 1, endLine: range.endLine - 1 }, isExact };
      },
    })),
  };
}

/** The object is still declared in its base. */
function withoutIdentity(patch: Field): Field {
  return [['kind'], ['metadata', 'name']].reduce((rest, path) => changedAt(rest, path, () => undefined), patch);
}

function withOperation(object: Field, operation: Field): Field {
  const type = textOf(below(operation, 'op'));
  if (type !== 'add' && type !== 'replace' && type !== 'remove') return object;
  const steps = (textOf(below(operation, 'path')) ?? '').split('/').slice(1);
  const value = type === 'remove' ? undefined : below(operation, 'value');
  const path = steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  return changedAt(object, path, () => value && { ...value, overrides: true }, type === 'add');
}

function withImage(field: Field, entry: Field): Field {
  if (field.items) return { ...field, items: field.items.map((item) => withImage(item, entry)) };
  if (!field.keys) return field;
  const keys = [...field.keys].map(
    ([key, child]) => [key, key === 'image' ? retagged(child, entry) : withImage(child, entry)] as const,
  );
  return { ...field, keys: new Map(keys) };
}

function retagged(image: Field, entry: Field): Field {
  const [, name, version = ''] = /^(.*?)((?::[\w.-]+)?(?:@.*)?)$/.exec(textOf(image) ?? '') ?? [];
  const [newName, newTag, digest] = ['newName', 'newTag', 'digest'].map((key) => below(entry, key));
  if (!name || name !== textOf(below(entry, 'name')) || !(newName ?? newTag ?? digest)) return image;
  const versions = [...(newTag ? [{ value: ':' }, newTag] : []), ...(digest ? [{ value: '@' }, digest] : [])];
  return joined([newName ?? { value: name }, ...(versions.length > 0 ? versions : [{ value: version }])], image.site);
}
