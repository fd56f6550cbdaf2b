// Faults from the lab, each beside manifests made of its own objects.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { openRecording } from '../../../../src/app/recorded-source';
import { Assessment } from '../../../../src/app/views/assessment';
import { workspaceOf } from '../../../harness/workspace';

test.for([
  ['admission.missing-service-account/missing-service-account', ['reporter'], []],
  ['config.missing-key/missing-key', ['LOG_LEVEL'], ['LEVEL: LOG_LEVEL → log-level']],
  ['config.stale/old-password', [], []],
  ['container.crash/crash', ['1O'], ['POOL_SIZE: 1O → 10']],
  ['container.permission-denied/read-only-root', ['true'], ['add volumeMounts', 'add volumes']],
  ['healthy/healthy', [], []],
  ['probe.liveness-kills/liveness-kills', ['livenessProbe'], ['add startupProbe']],
  ['probe.wrong-port/probe-port', ['8081'], ['readinessProbe.httpGet.port: 8081 → 8080']],
  ['rollout.paused/paused', ['true'], ['remove paused']],
  ['rollout.statefulset-stuck/statefulset-stuck', [], []],
  ['route.bad-backend/backend-port', ['8080'], ['service.port.number: 8080 → 80']],
  ['service.port-mismatch/service-port-mismatch', ['9090'], ['targetPort: 9090 → 8080']],
  ['service.selector-mismatch/service-selector-mismatch', ['legder'], ['selector.app: legder → ledger']],
] as const)('%s underlines %j, and offers %j', async ([name, underlined, edits]) => {
  const file = `${import.meta.dirname}/../../../cases/${name}.recording.json.gz`;
  const { objects } = JSON.parse(gunzipSync(readFileSync(file)).toString());
  const text = (objects as any[])
    .filter(({ kind, metadata }) => kind !== 'Event' && metadata.namespace && !metadata.ownerReferences)
    .map((each) => stringify({ ...each, status: undefined }, { version: '1.1' }))
    .join('---\n');
  const workspace = workspaceOf({ 'all.yaml': text }, new Assessment(await openRecording(file, name)));
  expect(workspace.marks('all.yaml').flatMap((mark) => mark.split(/all\.yaml:\d+ /)[1] ?? [])).toEqual(underlined);
  expect(workspace.offers(/./)?.offers[0].edits.map(({ description }) => description) ?? []).toEqual(edits);
});
