import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Lab } from '../lab';
import { freePorts } from '../system/ports';
import { programPath } from '../tools/install';
import { routeTools } from '../tools/packages';
import { authorityPath, writeProxyCertificate } from './certificate';
import { loopbackUrl, type Route, upstreamPort } from './route';
import { inWorkspace, isListening } from './server-process';

export interface HaproxyOptions {
  /** `http` terminates TLS, and `tcp` passes it through. */
  mode: 'tcp' | 'http';
  /** Lines for the `listen` section, such as `timeout server 5s`. A timeout that is not set never fires. */
  settings: string;
  /** URLs, taken in turn. The lab's API server unless told. */
  upstreams?: string[];
}

export function startHaproxy(lab: Lab, { mode, settings, upstreams = [lab.server] }: HaproxyOptions): Promise<Route> {
  return inWorkspace(lab, 'haproxy', async (space) => {
    const terminates = mode === 'http';
    const front = terminates ? `ssl crt '${await writeProxyCertificate(lab, space.folder)}' alpn h2,http/1.1` : '';
    const back = terminates ? `ssl ca-file '${authorityPath(lab)}'` : '';
    const [port = 0] = await freePorts(1);
    const lines = [
      'global',
      'nbthread 1',
      // Otherwise it sizes its tables by the limit on open files, which can be huge.
      'maxconn 400',
      // Otherwise two routes could share a port without noticing.
      'noreuseport',
      'defaults',
      'timeout connect 5s',
      // A connection that a dead server refuses goes to the next one.
      'option redispatch 1',
      'listen route',
      `mode ${mode}`,
      `bind 127.0.0.1:${port} ${front}`,
      'balance roundrobin',
      settings,
      ...upstreams.map((url, index) => `server api${index} 127.0.0.1:${upstreamPort(url)} ${back}`),
    ];
    const config = join(space.folder, 'haproxy.cfg');
    await writeFile(config, `${lines.join('\n')}\n`);
    await space.start(programPath(routeTools, 'haproxy'), ['-db', '-f', config]).until(() => isListening(port));
    return { url: loopbackUrl(port), stop: space.stop };
  });
}
