// The objects that -f and -k name, in kubectl's order. Unlike `check`, -f never renders a folder.
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isMap, parseAllDocuments } from 'yaml';
import type { ApiClient } from '../../cluster/http/client';
import type { InputText } from '../../core/engine/check/manifests';
import { InputError, messageOf } from '../../core/model/input-error';
import { readYaml } from '../../core/parse/manifests';
import { objectOf, stringOf, type JsonObject } from '../../core/util/json';
import { Renderer } from '../check/render';
import { textOf, textOfFile, wholeText } from '../text/file-text';

export interface Manifest {
  apiVersion: string;
  kind: string;
  name: string;
  namespace?: string;
  labels: JsonObject;
}

export async function readFiles(paths: readonly string[], isRecursive: boolean): Promise<InputText[]> {
  const texts: InputText[] = [];
  for (const path of paths) {
    if (path === '-')
      texts.push({ file: 'stdin', text: await wholeText(textOf(process.stdin, 'The input'), 'The input') });
    else
      for (const file of await filesAt(path, isRecursive))
        texts.push({ file, text: await wholeText(textOfFile(file), file) });
  }
  if (texts.length === 0) throw new InputError(`Found no .json, .yaml or .yml file in ${paths.join(' or ')}`);
  return texts;
}

export async function renderKustomization(folder: string, client: ApiClient): Promise<InputText[]> {
  // The renderer uses only the file's folder, in which Kustomize looks for each of its names.
  const file = join(folder, 'kustomization.yaml');
  const { texts, gaps } = await new Renderer(client, '', true).render([{ tool: 'kubectl', file }]);
  if (gaps[0]) throw new InputError(gaps[0]);
  return texts;
}

/** As with kubectl, a document that is no object is passed over with an error, and broken YAML ends its file. */
export function manifestsIn({ file, text }: InputText): (Manifest | { error: string })[] {
  const { documents, errors } = readYaml(text);
  const [broken] = errors;
  const manifests = documents.flatMap((document): (Manifest | { error: string })[] => {
    const { line } = document.placeOf([]).range;
    if (broken && line > broken.range.line) return [];
    const metadata = objectOf(document.value.metadata);
    const [apiVersion, kind, name] = [document.value.apiVersion, document.value.kind, metadata.name].map(stringOf);
    if (!apiVersion || !kind || !name)
      return [{ error: `${file}, line ${line}: an object needs an apiVersion, a kind and a name` }];
    if (typeof (metadata.namespace ?? '') !== 'string')
      return [{ error: `${file}, line ${line}: the namespace is not a string; put it in quotes` }];
    return [{ apiVersion, kind, name, namespace: stringOf(metadata.namespace), labels: objectOf(metadata.labels) }];
  });
  if (broken) return [...manifests, { error: `${file}, line ${broken.range.line}: ${broken.message}` }];
  return hasOtherText(text) ? [...manifests, { error: `${file} holds text that is not an object` }] : manifests;
}

/** Such as what `kubectl apply` prints, which must not pass for a list of no rollouts. */
function hasOtherText(text: string): boolean {
  return parseAllDocuments(text, { logLevel: 'silent' }).some(
    ({ contents }) => contents && !isMap(contents) && contents.toJSON() !== null,
  );
}

async function filesAt(path: string, isRecursive: boolean): Promise<string[]> {
  if (/^https?:\/\//.test(path)) throw new InputError('-f does not fetch a URL. Pipe its text to -f -');
  const found = await stat(path).catch(() => undefined);
  if (!found) throw new InputError(`Cannot read ${path}: no such file or directory`);
  if (!found.isDirectory()) return [path];
  const entries = await readdir(path, { withFileTypes: true }).catch((error: unknown) => {
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}`);
  });
  const files: string[] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.isDirectory()) files.push(...(isRecursive ? await filesAt(join(path, entry.name), true) : []));
    else if (/\.(?:json|ya?ml)$/.test(entry.name)) files.push(join(path, entry.name));
  }
  return files;
}
