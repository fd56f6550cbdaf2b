// Which documents of a file are objects to apply. Templates, patches and other tools' YAML are not.
import { definitionOf } from '../../kinds/index';
import { isCustomGroup } from '../../kinds/served';
import { groupOf } from '../../model/kinds';
import type { FieldPath, TextOrigin, TextRange } from '../../model/origin';
import { readYaml, type YamlDocument } from '../../parse/manifests';
import { counted } from '../../util/format';
import { isObject, objectOf, stringOf, type JsonObject } from '../../util/json';

export interface InputText {
  file: string;
  text: string;
  /** Helm or Kustomize wrote the text, so its lines are no file's. `file` is the chart's or the kustomization's own. */
  isRendered?: boolean;
}

export interface Manifest {
  /** Unmasked, so never to be shown as it is. */
  value: JsonObject;
  /** The template that Helm says it came from. */
  template?: string;
  /** `isExact` only where the field's own text is there to be edited. */
  placeOf(path: FieldPath): { origin: TextOrigin; isExact: boolean };
}

export interface Input {
  manifests: Manifest[];
  /** What cannot even be sent. */
  malformed: { text: string; origin: TextOrigin }[];
  /** Templates of objects, which are not checked and may yet create what others need. */
  templates: JsonObject[];
  gaps: string[];
}

const FIRST_LINE: TextRange = { line: 1, column: 1, endLine: 1, endColumn: 1 };
const API_VERSION = /^(?:[a-z\d][a-z\d.-]*\/)?[a-z\d]+$/i;
/** Their files have the form of an object, and no cluster serves them. */
const LOCAL_GROUPS =
  /(?:^|\.)config\.k8s\.io$|^(?:skaffold|backstage\.io|kpt\.dev|k3d\.io|eksctl\.io|kubeadm\.k8s\.io)$/;
const PLACEHOLDER = /\{\{.*\}\}|\$\{\w[^}]*\}|^\$[A-Z_]+$|^\{ .* \}$|<%=/;
/** Fields that hold other programs' placeholders, or whose content decides nothing here. */
const FREE_TEXT = /^(?:data|stringData|binaryData|annotations|command|args|value|image|description)$/;

export function readInput(texts: readonly InputText[]): Input {
  const input: Input = { manifests: [], malformed: [], templates: [], gaps: [] };
  for (const text of texts) addText(input, text);
  return input;
}

function addText(input: Input, { file, text, isRendered }: InputText): void {
  const { documents, errors } = readYaml(text);
  const originAt = (range: TextRange): TextOrigin => ({ type: 'text', file, ...(isRendered ? FIRST_LINE : range) });
  const lines = text.includes('# Source: ') ? text.split('\n') : [];
  const isTemplate = errors.length > 0 && lines.length === 0 && hasTemplateLines(text);
  const templates = input.templates.length;
  if (isTemplate) input.gaps.push(`Did not check ${file}: it is a template. Render it first`);
  else if (/^[\s\ufeff{-]*"?(?:apiVersion|kind)"?:/m.test(text))
    for (const { message, range } of errors)
      input.malformed.push({ text: `The YAML cannot be read: ${message}`, origin: originAt(range) });
  else if (errors.length > 0) input.gaps.push(`Did not check ${file}: it is not YAML, and names no kind`);

  for (const document of documents.filter(({ value }) => isMeantForCluster(value))) {
    const manifest = manifestOf(document, lines, originAt, !isRendered);
    const fault = manifest && faultOf(manifest.value);
    if (!manifest)
      input.malformed.push({ text: 'An alias contains itself', origin: originAt(document.placeOf([]).range) });
    else if (isTemplate || hasPlaceholder(manifest.value)) input.templates.push(manifest.value);
    else if (fault) input.malformed.push({ text: fault.text, origin: manifest.placeOf(fault.path).origin });
    else input.manifests.push(manifest);
  }
  const skipped = input.templates.length - templates;
  if (skipped > 0 && !isTemplate)
    input.gaps.push(`Did not check ${counted(skipped, 'object')} of ${file}, for placeholders that are not filled in`);
}

function hasTemplateLines(text: string): boolean {
  return /^\s*(?:- )?(?:[\w./-]+: +[^\s"']*)?(?:\{\{|\{%|<%|%\{)/m.test(text);
}

function manifestOf(
  document: YamlDocument,
  lines: readonly string[],
  originAt: (range: TextRange) => TextOrigin,
  isEditable: boolean,
): Manifest | undefined {
  let value: JsonObject;
  try {
    // A copy, since fields that share an anchor share an object.
    value = JSON.parse(JSON.stringify(document.value)) as JsonObject;
  } catch {
    return undefined;
  }
  let at = Math.min(lines.length, document.placeOf([]).range.line) - 1;
  while (at > 0 && !/^---|^# Source: /.test(lines[at] ?? '')) at--;
  return {
    value,
    template: /^# Source: (\S+)/.exec(lines[at] ?? '')?.[1],
    placeOf(path) {
      const { range, isExact } = document.placeOf(path);
      return { origin: originAt(range), isExact: isExact && isEditable };
    },
  };
}

function isMeantForCluster({ apiVersion, kind, metadata, $patch }: JsonObject): boolean {
  if ($patch) return false;
  if (typeof kind !== 'string')
    return /^(?:[\w.-]+\/)?v\d\w*$/.test(stringOf(apiVersion) ?? '') && !!objectOf(metadata).name;
  if (objectOf(objectOf(metadata).annotations)['config.kubernetes.io/local-config']) return false;
  if (typeof apiVersion !== 'string') return !!definitionOf(kind) && isObject(metadata);
  return !LOCAL_GROUPS.test(groupOf(apiVersion)) && (metadata !== undefined || !!definitionOf(kind));
}

function hasPlaceholder(object: JsonObject): boolean {
  const has = (value: unknown): boolean =>
    typeof value === 'string'
      ? PLACEHOLDER.test(value)
      : typeof value === 'object' &&
        value !== null &&
        // An unquoted `{{ name }}` reads as a map whose key is a map.
        Object.entries(value).some(([key, item]) => has(key) || (FREE_TEXT.test(key) ? hasAsKey(item) : has(item)));
  const hasAsKey = (value: unknown): boolean =>
    typeof value === 'object' &&
    value !== null &&
    Object.entries(value).some(([key, item]) => has(key) || hasAsKey(item));
  // Many custom kinds hold templates for their own controller.
  const isCustom =
    object.kind === 'CustomResourceDefinition' || isCustomGroup(groupOf(stringOf(object.apiVersion) ?? ''));
  return isCustom ? has(object.metadata) || has(object.apiVersion) || hasAsKey(object) : has(object);
}

function faultOf({
  apiVersion,
  kind,
  metadata,
  data,
  sops,
}: JsonObject): { text: string; path: FieldPath } | undefined {
  const { name, generateName, namespace } = objectOf(metadata);
  if (!API_VERSION.test(stringOf(apiVersion) ?? ''))
    return { text: 'The object needs an apiVersion such as v1 or apps/v1', path: ['apiVersion'] };
  if (typeof kind !== 'string') return { text: 'The object needs a kind', path: ['apiVersion'] };
  if (!/^[^/%\s]*[^/%\s.]$/.test(stringOf(name) ?? (name === undefined && stringOf(generateName) ? 'x' : '')))
    return { text: 'The object needs a metadata.name that is a string, with no slash', path: ['metadata', 'name'] };
  if (!/^(?:[a-z\d](?:[a-z\d-]*[a-z\d])?)?$/.test(typeof namespace === 'string' ? namespace : namespace ? '?' : ''))
    return { text: 'metadata.namespace is not the name of a namespace', path: ['metadata', 'namespace'] };
  // A Secret is never sent, so the server cannot say this.
  const [key] =
    Object.entries(kind === 'Secret' && !sops ? objectOf(data) : {}).find(([, each]) => !isBase64(each)) ?? [];
  return key
    ? { text: 'A value in a Secret’s data is not base64; stringData takes plain text', path: ['data', key] }
    : undefined;
}

function isBase64(value: unknown): boolean {
  const text = typeof value === 'string' ? value.replace(/[\r\n]/g, '') : undefined;
  return value === null || (text !== undefined && text.length % 4 === 0 && /^[a-z\d+/]*={0,2}$/i.test(text));
}
