import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { issueKubeconfig, type UserOptions } from './credentials';
import { network, readDescription, serverUrl, stateFiles, stateVariable } from './description';
import { create, read } from './requests';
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
  /** For a test that wants to see what Helm is about to apply. */
  beforeRelease?(namespace: string, objects: object[]): Promise<void>;
  get<T = any>(args: string[]): Promise<T>;
  /** Creates the namespace, and waits until pods can be created in it. */
  namespace(name: string): Promise<void>;
  /** Starts the deletion, without waiting for it. */
  deleteNamespace(name: string): Promise<void>;
  /** Writes a kubeconfig for a user with no permissions, and gives its path. */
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
  // Reading the server's OpenAPI document would take most of kubectl's time.
  const apply = (items: object[], ...args: string[]) =>
    lab.kubectl(['apply', '--validate=false', '--openapi-patch=false', '-f', '-', ...args], {
      input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
    });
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
        // A short run has no need to collect its garbage.
        env: { ...process.env, KUBECONFIG: files.kubeconfig, GOGC: '800' },
      }),

    async apply(...objects) {
      const items = [...objects];
      try {
        // Scenarios on a node are applied as their users would.
        if (!lab.hasNode) for (; items.length > 0; items.shift()) await create(lab, items[0]);
      } catch {
        // kubectl merges into what exists, and words a refusal.
      }
      if (items.length > 0) await apply(items);
    },

    async get(args) {
      const found = await read(lab, args).catch(() => undefined);
      if (found) return found;
      // Both `['pods']` and `['get', 'pods']` are natural to write.
      const { stdout } = await lab.kubectl(['get', ...args.slice(args[0] === 'get' ? 1 : 0), '-o', 'json']);
      return JSON.parse(stdout);
    },

    async namespace(name) {
      const items = [
        { apiVersion: 'v1', kind: 'Namespace', metadata: { name } },
        { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default', namespace: name } },
      ];
      // It fails if the controller creates the account at the same moment, and is then tried again.
      await waitFor(`namespace ${name} to be active`, async () => {
        const { stdout } = await apply(items, '--server-side', '-o', 'jsonpath={..status.phase}');
        return stdout.trim() === 'Active';
      });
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
