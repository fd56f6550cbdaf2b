// Keeps a call to the files of the working folders, wherever links and kustomizations point.
import { existsSync } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { isInside } from '../../cluster/auth/host-environment';
import { fieldAt, pathsIn } from '../../core/engine/check/planned';
import { InputError } from '../../core/model/input-error';
import { readYaml } from '../../core/parse/manifests';
import { findSources, KUSTOMIZATIONS, type Package } from '../check/sources';

/** The fields of a kustomization from which Kustomize loads a file, a folder or a URL. */
const LOADED = [
  /^(?:resources|bases|components|crds|configurations|patchesStrategicMerge)\.\d+$/iu,
  /^(?:(?:patches|patchesJson6902|replacements)\.\d+|openapi)\.path$/iu,
  /^(?:configMap|secret)Generator\.\d+\.(?:(?:files|envs)\.\d+|env)$/iu,
];
/** Each has a configuration of its own, which may name anything. */
const PLUGIN = /^(?:generators|transformers|validators)\.\d+$/iu;

export class WorkingFolders {
  private readonly seen = new Set<string>();

  constructor(private readonly folders: readonly string[]) {}

  /** The absolute path of a file or a folder that a call has named. */
  async find(path: string): Promise<string> {
    const places = this.folders.map((folder) => resolve(folder, path));
    return this.requireInside(places.find(existsSync) ?? places[0] ?? path, path);
  }

  /** Also all that a check of it would read, or have Helm or Kustomize read. */
  async findManifests(path: string): Promise<string> {
    const found = await this.find(path);
    const { texts, packages } = await findSources({ paths: [found] });
    for (const { file } of texts) await this.requireInside(file ?? found);
    for (const each of packages) await this.requirePackage(each);
    return found;
  }

  private async requirePackage({ tool, file }: Package): Promise<void> {
    const folder = await realpath(dirname(await this.requireInside(file)));
    if (tool === 'helm') return this.requireTree(folder);
    if (!this.isNew(file)) return;
    const value = readYaml(await readFile(file, 'utf8')).documents[0]?.value;
    if (!value) throw new InputError(`Cannot read ${file} as YAML`);
    for (const path of pathsIn(value)) {
      const [field, entry] = [path.join('.'), fieldAt(value, path)];
      if (PLUGIN.test(field))
        throw new InputError(`${file} has plugins, which may read outside the working folder. Give its output as text`);
      // An entry with fields of its own is a patch itself.
      if (typeof entry !== 'string' || !LOADED.some((each) => each.test(field)) || /^\w+: .*\n/m.test(entry)) continue;
      const named = resolve(folder, path.includes('files') ? entry.replace(/^[^=]*=/, '') : entry);
      const base = await realpath(await this.requireInside(named, `${entry}, which ${file} names,`));
      for (const each of KUSTOMIZATIONS.map((name) => join(base, name)).filter(existsSync))
        await this.requirePackage({ tool, file: each });
    }
  }

  /** Helm follows every link in a chart. */
  private async requireTree(folder: string): Promise<void> {
    if (!this.isNew(folder)) return;
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      const real = entry.isSymbolicLink() ? await realpath(await this.requireInside(path)) : path;
      if ((await stat(real)).isDirectory()) await this.requireTree(real);
    }
  }

  /** What is outside and what does not exist get one answer, which tells nothing of the rest of the machine. */
  private async requireInside(path: string, name = path): Promise<string> {
    const real = (each: string): Promise<string> => realpath(each).catch(() => '');
    const [target = '', home = '', ...all] = await Promise.all([path, homedir(), ...this.folders].map(real));
    // Some clients start a server in / or in the home folder, which is no project and holds the user's keys.
    const projects = all.filter((folder) => folder && !(home && isInside(folder, home)));
    if (projects.length === 0)
      throw new InputError('There is no working folder, or it holds the home folder, so no file is read. Give text');
    const found = target && projects.some((folder) => isInside(folder, target)) && (await stat(target));
    if (!found || !(found.isFile() || found.isDirectory()))
      throw new InputError(`${name} does not exist, or is outside the working folder`);
    return path;
  }

  private isNew(path: string): boolean {
    return this.seen.size < this.seen.add(path).size;
  }
}
