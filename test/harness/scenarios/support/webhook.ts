// A real mutating webhook, which the lab's API server calls on loopback.
import { once } from 'node:events';
import { mkdtemp, readFile } from 'node:fs/promises';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { authorityPath, writeProxyCertificate } from '../../lab/routes/certificate';
import { waitFor } from '../../lab/wait';
import type { Stage } from './stage';

/** Has a JSON patch applied to each new pod of the stage. Its server ends with the process. */
export async function startWebhook({ lab, namespace }: Stage, name: string, patch: object[]) {
  const pem = await readFile(await writeProxyCertificate(lab, await mkdtemp(join(lab.stateDir, 'webhook-'))));
  let isCalled = false;
  const server = createServer({ key: pem, cert: pem }, (request, reply) => {
    void json(request).then(({ apiVersion, kind, request: { uid, dryRun } }: any) => {
      isCalled = true;
      const change = { patchType: 'JSONPatch', patch: Buffer.from(JSON.stringify(patch)).toString('base64') };
      reply.writeHead(200, { 'content-type': 'application/json', connection: 'close' });
      reply.end(JSON.stringify({ apiVersion, kind, response: { uid, allowed: true, ...(dryRun ? {} : change) } }));
    });
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  await lab.apply({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'MutatingWebhookConfiguration',
    metadata: { name: namespace },
    webhooks: [
      {
        name,
        clientConfig: { url, caBundle: await readFile(authorityPath(lab), 'base64') },
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
        rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
      },
    ],
  });
  await waitFor('the webhook to be called', async () => {
    await lab.kubectl(['-n', namespace, 'run', 'trial', '--image=none', '--dry-run=server']);
    return isCalled;
  });
}

export async function removeWebhook({ lab, namespace }: Stage) {
  await lab.kubectl(['delete', '--ignore-not-found', `mutatingwebhookconfiguration/${namespace}`]);
}

export const addVariable = (name: string, value: string) => ({
  op: 'add',
  path: '/spec/containers/0/env/-',
  value: { name, value },
});
