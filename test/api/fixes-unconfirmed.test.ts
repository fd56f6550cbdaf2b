// An error in answer to a write does not always mean that the write was refused.
import { request } from 'node:http';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startFakeServer } from '../harness/fake-server';
import { openPanel } from '../harness/fixing';
import { attachLab } from '../harness/lab/lab';
import { startKubectlProxy } from '../harness/lab/routes/forward-proxies';
import type { Route } from '../harness/lab/routes/route';
import { deployment } from '../harness/manifests';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();
let proxy: Route;

beforeAll(async () => {
  proxy = await startKubectlProxy(lab, lab.kubeconfig);
});
afterAll(() => proxy.stop());

/** Applies a fix to `web` through a proxy that answers the write with `status`, having passed it on or not. */
async function applied(name: string, web: object, title: RegExp, status: number, isPassedOn: boolean) {
  const stage = await Stage.forTest(lab, `unconfirmed-${name}`, onTestFinished);
  await stage.apply(web);
  const kubeconfig = await startFakeServer((asked, answer) => {
    const { method, url = '', headers } = asked;
    const isWrite = method !== 'GET' && !/dryRun|selfsubject/.test(url);
    const fail = () => answer.writeHead(status).end('{"message":"etcdserver: request timed out"}');
    if (isWrite && !isPassedOn) return void fail();
    const passed = request(proxy.url + url, { method, headers }, (reply) => {
      if (isWrite) return void reply.resume().on('end', fail);
      answer.writeHead(reply.statusCode!, reply.headers).flushHeaders();
      reply.pipe(answer);
    });
    answer.on('close', () => passed.destroy());
    asked.pipe(passed).on('error', () => answer.destroy());
  });
  const { namespace } = stage;
  const spec = { type: 'cluster', kubeconfig, namespaces: [namespace] } as const;
  const panel = await openPanel({ kind: 'Deployment', namespace, name: 'web' }, onTestFinished, spec);
  const { id } = await panel.preview(title);
  return { panel, id, left: await panel.apply() };
}

const paused = deployment('web', { spec: { paused: true } });

test.for([
  ['patch', paused, /^Resume/, 'Change Deployment'],
  ['create', deployment('web', { pod: { serviceAccountName: 'runner' } }), /^Create/, 'Delete ServiceAccount'],
] as const)('a %s that landed in spite of a 500 is followed, and can be undone', async ([verb, web, title, undo]) => {
  const { panel, id, left } = await applied(verb, web, title, 500, true);
  expect(left).toBeUndefined();
  expect((await panel.preview({ type: 'undo', id })).changes[0].title).toContain(undo);
});

test.for([
  [500, /^It is not known whether this was applied\..*HTTP 500/],
  [408, /^It is not known whether this was applied\..*HTTP 408/],
  [403, /HTTP 403.*Nothing was applied\.$/],
] as const)('a write that does not show after a %i', async ([status, notice]) => {
  const { panel, left } = await applied(`${status}`, paused, /^Resume/, status, false);
  expect(left).toMatchObject({ state: 'refused', notice: expect.stringMatching(notice) });
  expect(panel.view().repairs).toEqual([]);
});
