import { describe, expect, test } from 'vitest';
import { BY_HELM, cluster, LIMITED, liveObjects, manifest, RAISE } from '../../../harness/rules/declared';
import { object } from '../../../harness/rules/world';
import { assess, workspaceOf } from '../../../harness/workspace';

const SQUIGGLE = 'container.oom-killed api.yaml:16 32Mi';
const withEnv = (value: string) => `          env:\n            - { name: LEVEL, value: ${value} }\n`;

describe('a plain manifest', () => {
  test('has the failing field, its edit, a lens and a diagnostic', () => {
    const workspace = workspaceOf({ 'api.yaml': manifest() }, cluster('oom'));
    expect(workspace.places()).toEqual(['api.yaml:16 32Mi']);
    expect(workspace.edited(RAISE)).toEqual([{ 'api.yaml': manifest({ memory: '64Mi' }) }]);
    expect(workspace.offers(RAISE)).toMatchObject({ isSure: true, comesFirst: false });
    expect(workspace.marks('api.yaml')).toEqual(['error prod/api', SQUIGGLE]);
  });

  test('of a healthy object has only its lens', () => {
    const workspace = workspaceOf({ 'api.yaml': manifest() }, cluster('well'));
    expect([workspace.places(), workspace.marks('api.yaml')]).toEqual([[], ['healthy prod/api']]);
  });

  test.for([
    ['a BOM and CRLF', `\ufeff${manifest().replaceAll('\n', '\r\n')}`, 16],
    ['other documents, one broken', `kind: Service\n---\na: [\n---\n${manifest()}`, 20],
    ['an anchor', manifest({ memory: '*small' }).replace('spec:', 'x: &small 32Mi\nspec:'), 6],
    ['an alias for its name', manifest().replace('metadata:\n  name: api', 'x: &n api\nmetadata:\n  name: *n'), 17],
  ] as const)('reads alike with %s', ([, text, line]) => {
    expect(workspaceOf({ 'api.yaml': text }, cluster('oom')).places()).toEqual([`api.yaml:${line} 32Mi`]);
  });

  test('is matched by container name, and by amount', () => {
    const injected = cluster('oom', { injected: [{ name: 'proxy', image: 'mesh:1' }] });
    const workspace = workspaceOf({ 'api.yaml': manifest({ memory: '33554432' }) }, injected);
    expect(workspace.places()).toEqual(['api.yaml:16 33554432']);
  });

  test('has the edit first, if a tool would revert the cluster', () => {
    const meta = { labels: { 'argocd.argoproj.io/instance': 'shop' } };
    const synced = cluster('noImage', { meta, earlier: { ...LIMITED, image: 'corp/api:6' } });
    const workspace = workspaceOf({ 'api.yaml': manifest() }, synced);
    expect(workspace.offers(/Revert/)?.comesFirst).toBe(true);
    expect(workspace.edited(/Revert/)).toEqual([{ 'api.yaml': manifest().replace('api:7', 'api:6') }]);
  });

  test.for(['48Mi', '64Mi'])('that has moved on to %s gets no squiggle and no edit', (memory) => {
    const workspace = workspaceOf({ 'api.yaml': manifest({ memory }) }, cluster('oom'));
    expect(workspace.places()).toEqual([`? api.yaml:16 ${memory}`]);
    expect([workspace.edited(RAISE), workspace.marks('api.yaml')]).toEqual([[], ['error prod/api']]);
  });

  test('has no health while the cluster does not answer', () => {
    const workspace = workspaceOf({ 'api.yaml': manifest() }, assess(liveObjects('oom'), 'lost'));
    expect(workspace.marks('api.yaml')).toEqual(['unknown prod/api']);
  });

  test('gives none of its secrets away, and is never given a mask', () => {
    const secret = (value: string) => ({ ...LIMITED, env: [{ name: 'TOKEN', value }] });
    const live = cluster('noImage', {
      container: secret('[redacted-2]'),
      earlier: { ...secret('[redacted-1]'), image: 'corp/api:6' },
    });
    const more = withEnv('hunter2hunter2').replace('LEVEL', 'TOKEN');
    const workspace = workspaceOf({ 'api.yaml': manifest({ more }) }, live);
    expect(workspace.places()).toEqual(['api.yaml:13 corp/api:7']);
    expect(workspace.edited(/Roll back/)).toEqual([]);
    expect(JSON.stringify(workspace.sources())).not.toContain('hunter2');
  });
});

describe('a namesake', () => {
  test('in another namespace is nothing', () => {
    const workspace = workspaceOf({ 'api.yaml': manifest({ namespace: 'staging' }) }, cluster('oom'));
    expect([workspace.places(), workspace.marks('api.yaml')]).toEqual([[], []]);
  });

  test('that cannot be told apart is listed, and has no health', () => {
    const workspace = workspaceOf({ 'eu/api.yaml': manifest(), 'us/api.yaml': manifest() }, cluster('oom'));
    expect(workspace.places()).toEqual(['? eu/api.yaml:16 32Mi', '? us/api.yaml:16 32Mi']);
    expect(workspace.offers(RAISE)).toMatchObject({ isSure: false, offers: { length: 2 } });
    expect(workspace.marks('eu/api.yaml')).toEqual(['may be prod/api']);
  });

  test('with a setting that the live object lacks gives way', () => {
    const files = {
      'api.yaml': manifest({ namespace: '' }),
      'dev.yaml': manifest({ namespace: '', more: withEnv('debug') }),
    };
    const workspace = workspaceOf(files, cluster('oom'));
    expect([workspace.marks('api.yaml'), workspace.marks('dev.yaml')]).toEqual([['error prod/api', SQUIGGLE], []]);
    const alone = workspaceOf({ 'dev.yaml': files['dev.yaml'] }, cluster('oom'));
    expect([alone.places(), alone.marks('dev.yaml')]).toEqual([['? dev.yaml:16 32Mi'], ['may be prod/api']]);
  });

  test('in each of two live namespaces leaves a manifest with none unsure', () => {
    const [{ spec }] = liveObjects('well');
    const both = assess([...liveObjects('oom'), object('Deployment', 'api', spec, {}, { namespace: 'test' })]);
    const workspace = workspaceOf({ 'api.yaml': manifest({ namespace: '' }) }, both);
    expect(workspace.marks('api.yaml')).toEqual(['may be prod/api', 'may be test/api']);
  });
});

test.for([
  ['a Jinja template', manifest().replace('corp/api:7', '{{ image }}')],
  ['a patch that nothing lists', manifest().replace(/ {2}selector.*\n/, '')],
  ['values that look like an object', manifest().replace('apiVersion: apps/v1\n', '')],
  ['another group’s kind', manifest().replace('apps/v1', 'example.com/v1')],
  ['an object with no name', 'apiVersion: apps/v1\nkind: Deployment\n'],
  ['broken YAML', `${manifest()}\t- [`],
  ['an empty file', ''],
])('%s has no lens and no squiggle', ([, text]) => {
  expect(workspaceOf({ 'api.yaml': text }, cluster('oom', { meta: BY_HELM })).marks('api.yaml')).toEqual([]);
});
