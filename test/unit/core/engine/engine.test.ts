import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linkCandidates } from '../../../../src/core/engine/link';
import { shellLine } from '../../../../src/core/model/shell';
import { reportText } from '../../../../src/core/report/text';
import { RULES } from '../../../../src/core/rules/registry';
import { formatMilli, parseMilli } from '../../../../src/core/util/quantity';
import { outline } from '../../../harness/cli';
import { caller, CRASHING, hearing, server, service, thrice } from '../../../harness/rules/services';
import * as k from '../../../harness/rules/world';

const seeded = { seed: 20_260_301, numRuns: 300 };
const lone = (name: string, state: object) => k.pod(name, state, { meta: { ownerReferences: [] } });
const sample = [
  ...k.stuck(),
  k.replicaSet(1, 1, { env: [{ name: 'A', value: 'b' }] }),
  k.node('n1', { podCIDR: '10.1.0.0/24' }, { cpu: '2' }),
  k.pod('a', k.crashLooping(k.exited(1)), { ip: '10.85.0.2' }),
  k.unscheduled('b', '0/1 nodes are available: 1 Insufficient cpu.'),
  lone('other', k.crashLooping(k.exited(137, { reason: 'OOMKilled' }))),
];

test('links name only causes that have a rule', () => {
  const causes = RULES.map(({ cause }) => cause);
  expect(new Set(causes).size).toBe(causes.length);
  for (const { explains = [], replaces = [] } of RULES) {
    expect(causes).toEqual(expect.arrayContaining([...explains, ...replaces]));
  }
});

test('a target gets only its own chain', () => {
  const { diagnosis } = k.diagnose(sample);
  const about = (kind: string, name: string) =>
    outline(diagnosis.report({ target: { kind, namespace: k.NS, name } }).findings);
  expect(about('Pod', 'other')).toEqual(['error container.oom-killed Pod/other']);
  expect(about('Pod', 'a')).toEqual([
    'error network.wrong-pod-subnet Deployment/api',
    '→ error container.crash Deployment/api',
  ]);
  expect(about('Deployment', 'api').join()).not.toContain('other');
  expect(diagnosis.report({ namespace: 'elsewhere' }).findings).toEqual([]);
});

test('the order of the objects changes nothing', () => {
  const { findings } = k.diagnose(sample);
  const shuffled = fc.shuffledSubarray(sample, { minLength: sample.length });
  fc.assert(
    fc.property(shuffled, (objects) => {
      expect(k.diagnose(objects).findings).toEqual(findings);
    }),
    { ...seeded, numRuns: 50 },
  );
});

test('no field of the wrong shape makes a diagnosis throw', () => {
  const pathsIn = (value: any, path: string[] = []): string[][] =>
    value && typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[...path, key], ...pathsIn(value[key], [...path, key])])
      : [];
  const paths = fc.constantFrom(...pathsIn(sample).filter((path) => path.length > 1));
  const property = fc.property(paths, fc.jsonValue({ maxDepth: 2 }), (path, junk) => {
    const objects = structuredClone(sample);
    path.slice(0, -1).reduce((parent: any, key) => parent[key], objects)[path.at(-1)!] = junk;
    const { diagnosis } = k.diagnose(objects);
    expect(reportText(diagnosis.world, {}, diagnosis.report({}))).toMatch(/ERROR|WARNING/);
  });
  fc.assert(property, { ...seeded, numRuns: 600 });
});

test('escape codes in a log do not reach the terminal', () => {
  const answers = [k.logOf('a', '\x1b[31mFATAL\x1b[0m \x1b]0;title\x07no\rway')];
  const { diagnosis } = k.diagnose([lone('a', k.crashLooping(k.exited(1)))], { answers });
  expect(reportText(diagnosis.world, {}, diagnosis.report({}))).toContain('      > FATAL no way\n');
});

test('a command is quoted for the shell', () => {
  expect(shellLine(['kubectl', '--context', "it's $(x)", '--to-revision=1'])).toBe(
    `kubectl --context 'it'\\''s $(x)' --to-revision=1`,
  );
});

test('quantities', () => {
  expect(['100m', '1.5', '2Ki', '1e3', '1M', '500u', 'lots'].map(parseMilli)).toEqual([
    100,
    1500,
    2_048_000,
    1e6,
    1e9,
    1,
    undefined,
  ]);
  expect(['64Mi', '1.5Gi', '2048Mi', '1G'].map((text) => formatMilli('memory', parseMilli(text)!))).toEqual([
    '64Mi',
    '1536Mi',
    '2Gi',
    '953Mi',
  ]);
});

test('a caller’s fault follows the empty Service, and not straight from what emptied it', () => {
  const down = [service('db'), server('db', { state: CRASHING })];
  const refused = thrice('ERROR dial tcp 10.96.5.5:5432: connect: connection refused');
  const { diagnosis } = hearing([...down, ...k.settled(), caller(k.running())], ...refused);
  const candidates = diagnosis['candidates'].map((each) => ({
    ...each,
    onlyAsEffect: each.rule.cause === 'service.no-endpoints',
  }));
  for (const order of [candidates, candidates.toReversed()]) {
    const call = linkCandidates(diagnosis.world, order).find(
      ({ cause }) => cause === 'container.dependency-unreachable',
    );
    expect(call?.causedBy).toMatch(/^service.no-endpoints/);
  }
});
