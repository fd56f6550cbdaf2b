import { sign } from 'node:crypto';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { tokenKubeconfig } from '../lab/routes';
import { stateFiles } from '../lab/description';
import type { Lab } from '../lab/lab';

/** The server takes a token for this long after its expiry. */
const LEEWAY_SECONDS = 60;

/** A reader of one namespace, whose token is in a file. */
export async function tokenFileAccount(lab: Lab, namespace: string, server: string) {
  const options = { namespace, routes: { lab: server }, resources: ['*'], verbs: ['get', 'list', 'watch'] };
  const kubeconfig = await tokenKubeconfig(lab, options);
  const config = parse(readFileSync(kubeconfig, 'utf8'));
  const { token } = config.users[0].user as { token: string };
  const tokenFile = `${kubeconfig}.token`;
  const use = (text: string) => {
    writeFileSync(`${tokenFile}.new`, text, { mode: 0o600 });
    renameSync(`${tokenFile}.new`, tokenFile);
  };
  use(token);
  config.users[0].user = { tokenFile };
  writeFileSync(kubeconfig, stringify(config));
  return {
    kubeconfig,
    name: config.users[0].name as string,
    /** The server issues none for under ten minutes, so this one is dated back and signed with the lab's own key. */
    expireToken() {
      const [header, payload] = token.split('.');
      const exp = Math.floor(Date.now() / 1000) - 2 * LEEWAY_SECONDS;
      const claims = {
        ...JSON.parse(Buffer.from(payload, 'base64url').toString()),
        iat: exp - 600,
        nbf: exp - 600,
        exp,
      };
      const text = `${header}.${Buffer.from(JSON.stringify(claims)).toString('base64url')}`;
      const key = readFileSync(join(stateFiles(lab.stateDir).pki, 'sa.key'));
      use(`${text}.${sign('sha256', Buffer.from(text), key).toString('base64url')}`);
    },
    renewToken: () => use(token),
  };
}
