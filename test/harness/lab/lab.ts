import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { issueKubeconfig, type UserOptions } from './credentials';
import { network, readDescription, serverUrl, stateFiles, stateVariable } from './description';
import { run, type RunOptions, type RunResult } from './system/run';
import { programPath } from './tools/install';
import { kubernetes } from './tools/packages';
import { waitFor } from './wait';

export type KubectlOptions = Pick<RunOptions, 'input' | 'check' | 'timeoutMs'>;

export interface Lab {
  /** False in a control-plane lab, where pods never start and no registry runs. */
  hasNode: boolean;
  nodeName: string;
  server: string;
  /** An administrator's client certificate, in a context named `lab`. */
  kubeconfig: string;
  stateDir: string;
  /** An empty image registry, as `host:port`. */
  registry: string;
  cniDir: string;
  /** The address of the `kubernetes` Service. */
  serviceIp: string;
  kubectl(args: string[], options?: KubectlOptions): Promise<RunResult>;
  apply(...objects: object[]): Promise<void>;
  get<T = any>(args: string[]): Promise<T>;
  /** Creates the namespace, and waits until pods can be created in it. */
  namespace(name: string): Promise<void>;
  /** Starts the deletion, without waiting for it. */
  deleteNamespace(name: string): Promise<void>;
  /** Writes a kubeconfig for a user with no rights, and gives its path. */
  userKubeconfig(options: UserOptions): Promise<string>;
}

/** The lab that this process runs in. */
export function attachLab(): Lab {
  const stateDir = process.env[stateVariable];
  if (!stateDir) {
    throw new Error('This must run inside a lab: use `npm test`, or `npm run lab -- up` and `npm run lab -- exec`.');
  }
  const description = readDescription(stateDir);
  const files = stateFiles(stateDir);
  const lab: Lab = {
    hasNode: description.mode === 'full',
    nodeName: network.nodeName,
    server: serverUrl(description),
    kubeconfig: files.kubeconfig,
    stateDir,
    registry: network.registry,
    cniDir: files.cni,
    serviceIp: network.serviceIp,

    kubectl: (args, options) =>
      run(programPath(kubernetes, 'kubectl'), args, {
        ...options,
        timeoutMs: options?.timeoutMs ?? 120_000,
        env: { ...process.env, KUBECONFIG: files.kubeconfig },
      }),

    async apply(...items) {
      await lab.kubectl(['apply', '-f', '-'], { input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) });
    },

    async get(args) {
      // Both `['pods']` and `['get', 'pods']` are natural to write.
      const { stdout } = await lab.kubectl(['get', ...args.slice(args[0] === 'get' ? 1 : 0), '-o', 'json']);
      return JSON.parse(stdout);
    },

    async namespace(name) {
      await waitFor(`an earlier namespace ${name} to finish terminating`, async () => {
        const phase = ['get', 'namespace', name, '--ignore-not-found', '-o', 'jsonpath={.status.phase}'];
        return (await lab.kubectl(phase)).stdout !== 'Terminating';
      });
      await lab.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
      await waitFor(`the default ServiceAccount of ${name}`, () =>
        lab.kubectl(['get', 'serviceaccount', 'default', '-n', name]),
      );
    },

    async deleteNamespace(name) {
      await lab.kubectl(['delete', 'namespace', name, '--wait=false', '--ignore-not-found']);
    },

    async userKubeconfig(options) {
      const path = join(stateDir, `user-${randomUUID()}.kubeconfig`);
      await writeFile(path, await issueKubeconfig(description, options), { mode: 0o600 });
      return path;
    },
  };
  return lab;
}
