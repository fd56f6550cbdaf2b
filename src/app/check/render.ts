// Has the user's own helm or kubectl render a chart or a kustomization. Neither is given the cluster.
import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { environmentWith } from '../../cluster/auth/environment';
import { findProgram, trustedPath } from '../../cluster/auth/program';
import { apiVersionOf } from '../../cluster/collection';
import { discover } from '../../cluster/discovery';
import type { ApiClient } from '../../cluster/http/client';
import type { InputText } from '../../core/engine/check/manifests';
import { messageOf } from '../../core/model/input-error';
import { maskShapes } from '../../core/redact/shapes';
import { clipped } from '../../core/util/format';
import { stringOf, type JsonObject } from '../../core/util/json';
import type { Package } from './sources';

const LIMITS = { timeout: 60_000, maxBuffer: 32 * 2 ** 20 };
/** Windows takes a command line of 32,767 characters. */
const MAX_VERSIONS_LENGTH = 24_000;

export class Renderer {
  private capabilities?: Promise<string[]>;

  constructor(
    private readonly client: ApiClient,
    private readonly namespace: string,
    private readonly isTrusted: boolean,
  ) {}

  /** `gaps` name those that could not be rendered, and `notes` what was assumed for the others. */
  async render(packages: readonly Package[]): Promise<{ texts: InputText[]; gaps: string[]; notes: string[] }> {
    const rendered = { texts: [] as InputText[], gaps: [] as string[], notes: [] as string[] };
    for (const { tool, file } of packages) {
      const folder = resolve(dirname(file));
      const release =
        basename(folder)
          .toLowerCase()
          .replace(/[^a-z\d]+/g, '-')
          .slice(0, 53)
          .replace(/^-|-$/g, '') || 'release';
      try {
        if (!this.isTrusted) throw new Error(`${tool} is run only in a trusted workspace`);
        const args =
          tool === 'helm'
            ? [
                'template',
                release,
                folder,
                `--namespace=${this.namespace}`,
                '--include-crds',
                ...(await (this.capabilities ??= this.askServer())),
              ]
            : ['kustomize', folder];
        rendered.texts.push({ file, text: await this.run(tool, args), isRendered: true });
        if (tool === 'helm')
          rendered.notes.push(
            `Rendered ${dirname(file)} only as the release ${release}, with its own values.yaml. For others, pipe helm template to watchglass check`,
          );
      } catch (error) {
        rendered.gaps.push(`Could not render ${dirname(file)}: ${messageOf(error)}`);
      }
    }
    return rendered;
  }

  /** Charts choose their API versions by these. */
  private async askServer(): Promise<string[]> {
    const [{ gitVersion }, served] = await Promise.all([
      this.client.json('/version').catch((): JsonObject => ({})),
      discover(this.client, '/apis'),
    ]);
    const version = /^v?\d+\.\d+\.\d+/.exec(stringOf(gitVersion) ?? '')?.[0];
    const pairs = (Array.isArray(served) ? served : []).flatMap(({ group, versions, kind }) =>
      versions.map((each) => [apiVersionOf({ group, version: each }), kind.split('.')[0]]),
    );
    const names = new Set([...pairs.map(([api]) => api), ...pairs.map((pair) => pair.join('/'))]);
    const all = [...names].filter((name) => /^[\w./-]+$/.test(name ?? '')).join();
    const fitting = all.length > MAX_VERSIONS_LENGTH ? all.slice(0, all.lastIndexOf(',', MAX_VERSIONS_LENGTH)) : all;
    return [...(version ? [`--kube-version=${version}`] : []), ...(fitting ? [`--api-versions=${fitting}`] : [])];
  }

  private run(tool: string, args: string[]): Promise<string> {
    const { host } = this.client.endpoint;
    const program = findProgram(tool, [], host);
    if (!program) throw new Error(`${tool} is not installed, or is not on the PATH`);
    const options = { ...LIMITS, env: environmentWith({ PATH: trustedPath(host) }), cwd: homedir(), windowsHide: true };
    return new Promise((done, fail) => {
      execFile(program, args, options, (error, stdout, stderr) => {
        if (!error) return done(stdout);
        fail(
          new Error(reasonIn(stderr) || (error.killed ? `${tool} took too long, or wrote too much` : `${tool} failed`)),
        );
      });
    });
  }
}

/** Both tools go on to quote the object that they stumbled on, which may be a Secret. */
function reasonIn(stderr: string): string {
  const line = /^error: (.*)/im.exec(stderr)?.[1] ?? '';
  return clipped(
    maskShapes(
      line.replace(
        /(?:map\[|\{|`|\\n|(?<=literal source|env source|unknown anchor|invalid map key|illegal base64)).*/,
        '…',
      ),
    ),
    300,
  );
}
