import { readFileSync } from 'node:fs';
import { expect, onTestFinished, vi } from 'vitest';
import { parse } from 'yaml';
import { connectionOf } from '../../src/cli/connection';
import { parseFlags } from '../../src/cli/flags';
import { resolveEndpoint } from '../../src/cluster/auth/kubeconfig';
import { ApiClient } from '../../src/cluster/http/client';
import type { Protocol } from '../../src/core/model/stream';
import type { Lab } from './lab/lab';
import { authorityPath } from './lab/routes/certificate';
import { tokenOf } from './lab/routes/token';
import { messageOf, run } from './lab/system/run';
import { programPath } from './lab/tools/install';
import { kubernetes } from './lab/tools/packages';

export const kubectlPath = () => programPath(kubernetes, 'kubectl');

export interface Attempt {
  /** Added to the environment. It names the kubeconfig. */
  env: Record<string, string>;
  context?: string;
  /** Connection flags, for both programs. */
  flags?: string[];
}

/** The lab's server and authority, as a kubeconfig has them. */
export const labCluster = (lab: Lab) => ({
  server: lab.server,
  'certificate-authority-data': readFileSync(authorityPath(lab), 'base64'),
});

/** A new client certificate, in PEM and as a kubeconfig's user. */
export async function certificateOf(lab: Lab, name: string, groups: string[] = []) {
  const user: Record<string, string> = parse(readFileSync(await lab.userKubeconfig({ user: name, groups }), 'utf8'))
    .users[0].user;
  const [cert, key] = ['certificate', 'key'].map((part) =>
    Buffer.from(user[`client-${part}-data`], 'base64').toString(),
  );
  return { user, cert, key };
}

/** Makes the ServiceAccount, which has no permissions. Deleting it revokes the token. */
export async function accountOf(lab: Lab, namespace: string, name: string) {
  await lab.apply({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace } });
  const token = await tokenOf(lab, namespace, name);
  return { token, name: `system:serviceaccount:${namespace}:${name}` };
}

/** Our client, in that environment until the test ends. */
export function clientFor({ env, context, flags = [] }: Attempt): ApiClient {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const client = new ApiClient(resolveEndpoint({ ...connectionOf(parseFlags(flags).values), context }));
  onTestFinished(() => client.disconnect());
  return client;
}

/** HTTP/2 is only ever used to read, so the user is taken from a refusal. Any other failure is thrown. */
export async function userSeenOn(client: ApiClient, protocol: Protocol): Promise<string> {
  const answer = await client.text('/api/v1/namespaces/kube-system/secrets/none', { protocol }).catch(messageOf);
  const user = /^HTTP 403: .*? User "(.+?)" cannot get resource "secrets"/.exec(answer)?.[1];
  if (!user) throw new Error(answer);
  return user;
}

function askKubectl({ env, context, flags = [] }: Attempt) {
  const args = ['auth', 'whoami', '-o', 'json', ...flags, ...(context ? ['--context', context] : [])];
  return run(kubectlPath(), args, { env: { ...process.env, ...env }, check: false, timeoutMs: 60_000 });
}

async function review(client: ApiClient) {
  const body = JSON.stringify({ apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview' });
  const { status } = await client.json('/apis/authentication.k8s.io/v1/selfsubjectreviews', {
    write: { method: 'POST', body },
    headers: { 'content-type': 'application/json' },
  });
  return (status as any).userInfo;
}

const protocolsOf = (client: ApiClient): Protocol[] => (client.canUseHttp2 ? ['http/1.1', 'h2'] : ['http/1.1']);

/** Requires that the server takes us for the same user as kubectl, on each HTTP version. Gives that user. */
export async function sameUserAsKubectl(attempt: Attempt) {
  const { code, stdout, stderr } = await askKubectl(attempt);
  if (code !== 0) throw new Error(`kubectl could not log in: ${stderr}`);
  const { userInfo } = JSON.parse(stdout).status;
  const client = clientFor(attempt);
  expect(await review(client)).toEqual(userInfo);
  for (const protocol of protocolsOf(client)) expect(await userSeenOn(client, protocol)).toBe(userInfo.username);
  return userInfo as { username: string; uid?: string; groups: string[]; extra?: Record<string, string[]> };
}

/** Requires that kubectl fails with `theirs`, and that we fail with `ours` on each HTTP version. Gives our errors. */
export async function expectRefusalLikeKubectl(attempt: Attempt, theirs: RegExp, ours: RegExp): Promise<string> {
  const { code, stderr } = await askKubectl(attempt);
  expect([code, stderr]).toEqual([1, expect.stringMatching(theirs)]);
  const errors: string[] = [];
  for (const protocol of ['http/1.1', 'h2'] as const) {
    const request = async () => `it worked: ${(await clientFor(attempt).text('/api', { protocol })).length} bytes`;
    errors.push(await request().catch(messageOf));
  }
  expect(errors).toEqual([expect.stringMatching(ours), expect.stringMatching(ours)]);
  return errors.join('\n');
}
