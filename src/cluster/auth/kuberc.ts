import { existsSync } from 'node:fs';
import { basename, join, normalize, sep } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { messageOf } from '../../core/model/input-error';
import { listOf, objectOf, stringOf, type JsonObject } from '../../core/util/json';
import { variable } from './environment';
import { absolutePath, type HostEnvironment } from './host-environment';
import { kubeFolder } from './kube-folder';
import { locateProgram } from './program';

/** Throws unless the credential plugin policy in kubectl's kuberc lets this plugin run. */
export function requireAllowed(program: string, host: HostEnvironment): void {
  const kuberc = kubercFile(host);
  if (!kuberc) return;
  try {
    const preference = readPreference(host.files.read(kuberc));
    const allowlist = preference && allowlistOf(preference);
    if (allowlist && !allowlist.some((entry) => isSameProgram(entry, program, host)))
      throw new Error('it is not in credentialPluginAllowlist');
  } catch (error) {
    throw new Error(`it was not run, because of kuberc ${kuberc}: ${messageOf(error)}`);
  }
}

/** A file that KUBERC names must exist, and the default one need not. */
function kubercFile(host: HostEnvironment): string | undefined {
  const named = variable('KUBERC');
  if (named === 'off' || variable('KUBECTL_KUBERC')?.toLowerCase() === 'false') return undefined;
  if (named) return absolutePath(named, host);
  const file = join(kubeFolder(), 'kuberc');
  return existsSync(file) ? file : undefined;
}

/** The first document that sets a policy. A slip in a file that has one must not lift it. */
function readPreference(text: string): JsonObject | undefined {
  if (!/^[^#\n]*credentialPlugin/m.test(text)) return undefined;
  const documents = parseAllDocuments(text, { merge: true, uniqueKeys: false, logLevel: 'silent' });
  if (documents.some(({ errors }) => errors.length > 0)) throw new Error('it is not valid YAML');
  return documents
    .map((document) => objectOf(document.toJS()))
    .find((each) => 'credentialPluginPolicy' in each || 'credentialPluginAllowlist' in each);
}

/** Undefined if every plugin may run. What kubectl takes for a misconfiguration allows none. */
function allowlistOf(preference: JsonObject): string[] | undefined {
  const policy = preference.credentialPluginPolicy ?? '';
  const entries = preference.credentialPluginAllowlist ?? undefined;
  if (policy === 'Allowlist') return listOf(entries).map(commandOf);
  if (policy === 'DenyAll') throw new Error('credentialPluginPolicy is DenyAll');
  if (policy !== '' && policy !== 'AllowAll')
    throw new Error('credentialPluginPolicy must be AllowAll, DenyAll or Allowlist');
  if (entries !== undefined) throw new Error('credentialPluginAllowlist needs credentialPluginPolicy: Allowlist');
  return undefined;
}

/** kubectl 1.35 calls the field `name`, and later ones `command`. */
function commandOf(entry: unknown): string {
  const { command, name } = objectOf(entry);
  const [only, another] = new Set([command, name].flatMap((each) => stringOf(each) || []));
  if (!only || another) throw new Error('each entry of credentialPluginAllowlist needs one command');
  if (normalize(only) !== only || only.endsWith(sep))
    throw new Error(`the path ${only} in credentialPluginAllowlist is not normalized`);
  return only;
}

/** As written, or as found on PATH. Links are not followed, and a namesake in another folder does not match. */
function isSameProgram(entry: string, program: string, host: HostEnvironment): boolean {
  if (entry === program) return true;
  const file = locateProgram(program, host);
  return !!file && basename(entry) === basename(file) && locateProgram(entry, host) === file;
}
