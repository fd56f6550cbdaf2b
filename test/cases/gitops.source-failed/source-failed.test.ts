import { expect, test } from 'vitest';
import { application, custom, eachGives, eachIsHarmless, kustomization, notReady } from '../../harness/rules/delivery';
import * as k from '../../harness/rules/world';

const fluxGet = (row: string) => `$ flux get sources git\nNAME \tREVISION          \tSUSPENDED\tREADY\tMESSAGE\n${row}`;

eachGives('error gitops.source-failed', [
  [
    'flux get',
    fluxGet(
      "shop \t                  \tFalse    \tFalse\tfailed to checkout and determine revision: unable to clone 'https://git.example/shop': authentication required",
    ),
    'credentials',
  ],
  [
    'argocd app get',
    'Name:               argocd/till\nProject:            default\nSync Status:        Unknown\nHealth Status:      Healthy\n\nCONDITION        MESSAGE                                                                                  LAST TRANSITION\nComparisonError  Failed to load target state: rpc error: code = Unknown desc = a: app path does not exist  2026-03-02 10:00:00 +0000 UTC',
    'app path does not exist',
  ],
  [
    'a controller’s log',
    '{"level":"error","ts":"2026-03-02T10:00:00.000Z","msg":"Reconciler error","name":"apps","error":"kustomize build failed: accumulating resources: open /tmp/k/a.yaml: no such file or directory"}',
    'a.yaml',
  ],
]);

eachIsHarmless([
  [
    'a source that is ready',
    fluxGet("shop \tmain@sha1:4f2a9c1d\tFalse    \tTrue \tstored artifact for revision 'main@sha1:4f2a9c1d'"),
  ],
  [
    'a suspended source',
    fluxGet('shop \tmain@sha1:4f2a9c1d\tTrue     \tFalse\tfailed to checkout and determine revision'),
  ],
]);

test('a source explains what is built from it', () => {
  const source = custom('source.toolkit.fluxcd.io/v1', 'GitRepository')(
    'shop',
    {},
    notReady('GitOperationFailed', 'couldn\'t find remote ref "refs/heads/mian"'),
  );
  const sourceRef = { kind: 'GitRepository', name: 'shop' };
  expect(
    k.diagnose([
      source,
      kustomization('apps', { sourceRef }, notReady('ArtifactFailed', 'Source artifact not found, retrying in 30s')),
    ]).outline,
  ).toEqual(['error gitops.source-failed GitRepository/shop', '→ error gitops.sync-failed Kustomization/apps']);
});

test('an Application that cannot be compared', () => {
  const status = {
    conditions: [{ type: 'ComparisonError', message: 'rpc error: no such branch' }],
    health: { status: 'Healthy' },
  };
  expect(k.diagnose([application('shop', {}, status)]).outline).toEqual([
    'error gitops.source-failed Application/shop',
  ]);
});
