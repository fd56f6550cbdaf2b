import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stateFiles } from '../description';
import type { Lab } from '../lab';
import { run } from '../system/run';
import { programPath } from '../tools/install';
import { routeTools } from '../tools/packages';

export const authorityPath = (lab: Lab) => join(stateFiles(lab.stateDir).pki, 'ca.crt');

/** Writes a proxy's key and certificate as one PEM file, which the lab's kubeconfigs trust, and gives its path. */
export async function writeProxyCertificate(lab: Lab, folder: string): Promise<string> {
  const { stdout } = await run(programPath(routeTools, 'openssl'), [
    ...'req -x509 -config /dev/null -days 30 -subj /CN=lab-proxy -addext subjectAltName=IP:127.0.0.1,DNS:localhost'.split(
      ' ',
    ),
    ...'-newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -keyout -'.split(' '),
    '-CA',
    authorityPath(lab),
    '-CAkey',
    join(stateFiles(lab.stateDir).pki, 'ca.key'),
  ]);
  const path = join(folder, 'proxy.pem');
  await writeFile(path, stdout, { mode: 0o600 });
  return path;
}
