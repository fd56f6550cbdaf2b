import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Lab } from '../lab';
import { freePorts } from '../system/ports';
import { programPath } from '../tools/install';
import { forwardProxies, kubernetes } from '../tools/packages';
import type { Route } from './route';
import { inWorkspace, isListening } from './server-process';

type Account = readonly [user: string, password: string];

/** An HTTP proxy. Its `url` is for `proxy-url` or HTTPS_PROXY, and has no account in it. */
export function startTinyproxy(lab: Lab, account?: Account): Promise<Route> {
  return listening(lab, 'http', programPath(forwardProxies, 'tinyproxy'), async (port, folder) => {
    const config = join(folder, 'tinyproxy.conf');
    const lines = [`Port ${port}`, 'Listen 127.0.0.1', 'Timeout 600', account ? `BasicAuth ${account.join(' ')}` : ''];
    await writeFile(config, `${lines.join('\n')}\n`);
    return ['-d', '-c', config];
  });
}

/** Likewise for SOCKS 5. */
export function startMicrosocks(lab: Lab, account?: Account): Promise<Route> {
  return listening(lab, 'socks5', programPath(forwardProxies, 'microsocks'), (port) => [
    '-i',
    '127.0.0.1',
    '-p',
    String(port),
    ...(account ? ['-u', account[0], '-P', account[1]] : []),
  ]);
}

/** Plain HTTP on which everyone is the kubeconfig's user. */
export function startKubectlProxy(lab: Lab, kubeconfig: string): Promise<Route> {
  return listening(lab, 'http', programPath(kubernetes, 'kubectl'), (port) => [
    'proxy',
    `--kubeconfig=${kubeconfig}`,
    `--port=${port}`,
  ]);
}

function listening(
  lab: Lab,
  scheme: string,
  program: string,
  argsFor: (port: number, folder: string) => string[] | Promise<string[]>,
): Promise<Route> {
  return inWorkspace(lab, 'proxy', async (space) => {
    const [port = 0] = await freePorts(1);
    await space.start(program, await argsFor(port, space.folder)).until(() => isListening(port));
    return { url: `${scheme}://127.0.0.1:${port}`, stop: space.stop };
  });
}
