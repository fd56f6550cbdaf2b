import { readFileSync } from 'node:fs';
import { get } from 'node:https';
import { apiServerFlags, etcdFlags, etcdUrl } from '../inside/control-plane';
import type { Lab } from '../lab';
import { freePorts } from '../system/ports';
import { programPath } from '../tools/install';
import { etcd, kubernetes } from '../tools/packages';
import { authorityPath } from './certificate';
import { attachPrivateLab, describePrivateLab } from './private-lab';
import { loopbackUrl } from './route';
import { inWorkspace } from './server-process';

export interface ControlPlane {
  /** Points at the first server. */
  lab: Lab;
  urls: string[];
  /** Ends an API server with SIGKILL. */
  kill(index: number): void;
  /** Starts a killed one again, on its port. */
  revive(index: number): Promise<void>;
  freezeEtcd(): void;
  thawEtcd(): void;
  stop(): Promise<void>;
}

export interface ControlPlaneOptions {
  servers: 1 | 2;
  /** Fills etcd, given its URL, before any API server starts. */
  seed?: (etcdUrl: string) => Promise<void>;
}

/** An etcd and API servers that a test may harm. No controller runs. */
export function startControlPlane(parent: Lab, { servers, seed }: ControlPlaneOptions): Promise<ControlPlane> {
  return inWorkspace(parent, 'control-plane', async (space) => {
    const [client = 0, etcdPeer = 0, ...ports] = await freePorts(2 + servers);
    const description = await describePrivateLab(parent, space.folder, { api: ports[0] ?? 0, etcd: client, etcdPeer });
    // A lone member has nobody to wait for in its election.
    const election = ['--heartbeat-interval=20', '--election-timeout=100'];
    const store = space.start(programPath(etcd, 'etcd'), [...etcdFlags(description), ...election]);
    await store.until(async () => (await fetch(`${etcdUrl(description)}/health`, { signal: patience() })).ok);
    await seed?.(etcdUrl(description));

    const ca = readFileSync(authorityPath(parent));
    const startServer = (port: number) => ({
      url: loopbackUrl(port),
      server: space.start(programPath(kubernetes, 'kube-apiserver'), [
        ...apiServerFlags(description, port),
        '--bind-address=127.0.0.1',
        // Two servers on one address would keep overwriting each other's port in the `kubernetes` Service.
        '--endpoint-reconciler-type=none',
      ]),
    });
    const running = ports.map(startServer);
    await Promise.all(running.map(({ url, server }) => server.until(() => isReady(url, ca))));

    return {
      lab: attachPrivateLab(description),
      urls: running.map(({ url }) => url),
      kill(index) {
        if (!running[index]) throw new RangeError(`There is no API server ${index}: they are numbered from 0.`);
        running[index].server.signal('SIGKILL');
      },
      async revive(index) {
        await running[index].server.stop();
        const { url, server } = (running[index] = startServer(ports[index]));
        await server.until(() => isReady(url, ca));
      },
      freezeEtcd: () => store.signal('SIGSTOP'),
      thawEtcd: () => store.signal('SIGCONT'),
      stop: space.stop,
    };
  });
}

const patience = () => AbortSignal.timeout(5000);

/** Not by kubectl, whose every start would take processor time from the servers. */
function isReady(url: string, ca: Buffer): Promise<boolean> {
  return new Promise((resolve, reject) => {
    get(`${url}/readyz`, { ca, agent: false, signal: patience() }, (response) =>
      resolve(response.resume().statusCode === 200),
    ).on('error', reject);
  });
}
