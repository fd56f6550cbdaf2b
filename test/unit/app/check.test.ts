import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { checkOnce } from '../../../src/app/check/check';
import { outline } from '../../harness/cli';
import { configOf, scratchFolder } from '../../harness/kubeconfigs';
import { deployment, secret } from '../../harness/manifests';

const { write } = scratchFolder();
const resource = (kind: string) => ({ kind, name: `${kind.toLowerCase()}s`, namespaced: true, verbs: ['get'] });

/** An empty cluster that answers every dry run with this status. */
async function checkAgainst(status: number, objects: object[]) {
  const sent: string[] = [];
  const server = createServer((request, response) => {
    const path = request.url!;
    const answer = (code: number, body: object) => response.writeHead(code).end(JSON.stringify(body));
    if (request.method !== 'GET') {
      sent.push(path.replace(/.*\/|&.*/g, ''));
      return status < 300 ? request.pipe(response) : answer(status, { message: 'not now' });
    }
    if (/\/(?:v1|namespaces\/shop)$/.test(path))
      return answer(200, { resources: ['Deployment', 'Secret', 'Widget'].map(resource) });
    return path.includes('?') ? answer(200, { kind: 'Table', items: [] }) : answer(404, {});
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const kubeconfig = write(configOf({ server: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }, {}));
  const paths = [write({ apiVersion: 'v1', kind: 'List', items: objects })];
  return { sent, ...(await checkOnce({ paths, kubeconfig, namespace: 'shop', isTrusted: true })) };
}

test('neither a Secret nor a kind whose server may ignore a dry run is sent', async () => {
  const { sent, report } = await checkAgainst(201, [
    secret('login', { word: 'x' }),
    { apiVersion: 'example.org/v1', kind: 'Widget', metadata: { name: 'w' } },
    deployment('web', { container: { envFrom: [{ secretRef: { name: 'logn' } }] } }),
  ]);
  expect(sent).toEqual(['deployments?dryRun=All', 'pods?dryRun=All']);
  expect(outline(report.findings)).toEqual(['error config.missing-secret Deployment/web']);
  expect(report.findings[0].fixes[0].edit).toMatchObject({ find: 'logn', replace: 'login' });
  expect(report.gaps.join()).toMatch(/Widget w: its server is not known to honour a dry run/);
});

test('a dry run with no verdict leaves the check incomplete', async () => {
  const { report, unread } = await checkAgainst(503, [deployment('web')]);
  expect([report.findings, unread]).toEqual([[], 'The dry run of Deployment web got no verdict']);
});
