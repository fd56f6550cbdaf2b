import fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { diagnose } from '../../../../src/app/diagnose';
import type { Finding } from '../../../../src/core/model/finding';
import { NOTHING_OBSERVED } from '../../../../src/core/model/observations';
import { reportMarkdown } from '../../../../src/core/report/markdown';
import { inertCommand } from '../../../../src/core/report/markdown-text';
import { World } from '../../../../src/core/world/world';
import { explore } from '../../../harness/explorer';
import { assertInert } from '../../../harness/markdown';
import { explain } from '../../../harness/rules/text';

const FORMAT_1 = 'test/fixtures/recording-format-1.json.gz';
const PIECES = [
  '`*_~[]()<>!#@&|\\$:-+=.\'"/ \n\r\t\u202e\u2028\u00a0'.split(''),
  ['```', '~~~', '**', '1.', '2)', '---', '    ', 'word', 'here', '42', '&lt;', ':fire:', '$(alert)', '$(id)'],
  ['[a](command:x)', '![a](http://a.example/i.png)', '<img src=x>', '<!--', '<!channel>', '<@U1>', '@here', '#12'],
  ['https://a.example', 'www.a.example', 'a.com', 'me@a.com', '<https://a.example|b>', '\x1b[31m', '\x1b]8;;x\x07'],
].flat();
const hostile = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 8 });

const finding = (change: Partial<Finding>): Finding => ({
  id: 'root',
  cause: 'container.crash',
  severity: 'error',
  certainty: 'confirmed',
  subject: null,
  pods: [],
  brief: 'crashes',
  summary: 'It crashes.',
  causedBy: null,
  evidence: [],
  fixes: [],
  ...change,
});
const markdownOf = (findings: Finding[], gaps: string[] = [], context = 'prod') =>
  reportMarkdown(new World({ ...NOTHING_OBSERVED, context }), {}, { findings, gaps });

test('a report gives the verdict, the impact, where and when, the chain, the change and the fix', async () => {
  const { world, scope, report } = await diagnose({
    recording: FORMAT_1,
    target: { kind: 'Deployment', name: 'checkout' },
  });
  expect(reportMarkdown(world, scope, report, { currency: 'recorded' })).toMatchInlineSnapshot(`
    "**Error: Container app crashes with exit code 1 since \`POOL_SIZE\` changed: FATAL config: cannot parse "1O" as an integer**

    - Impact: Revision 1 still serves with 2 of 2 pods; revision 2 has 0 ready.
    - Where: \`Deployment shop/checkout\`, 1 pod, context \`lab\`
    - When: since 2026-12-25 07:36:13 UTC; recorded 2026-12-25 07:37:40 UTC

    **Why**

    1. Cause: \`container.crash\`, confirmed
       - Log: \`FATAL config: cannot parse "1O" as an integer\`
       - \`Revision 1 → 2: POOL_SIZE "10" → "1O"\`
       - \`Container app exited with code 1 after less than 1 s; 6 restarts\`
    2. Effect: The rollout of checkout is not advancing: 1 of 2 updated.
       - \`Waiting for deployment "checkout" rollout to finish: 1 out of 2 new replicas have been updated...\`

    **What changed from revision 1 to 2**

    - \`POOL_SIZE "10" → "1O"\`

    **Fix:** Roll back to revision 1. Revision 1 is still serving.

    \`\`\`
    kubectl --context lab -n shop rollout undo deployment/checkout --to-revision=1
    \`\`\`

    **Also found**

    - \`Watches through lab\`: watches stall on HTTP/2 (error)

    **Timeline (UTC)**

    - 07:36:05: \`deployment/checkout: Revision 1 was created\`
    - 07:36:11: \`deployment/checkout: 2 pods: Became Ready\`
    - 07:36:13, change before it: \`deployment/checkout: Revision 2: POOL_SIZE "10" → "1O"\`
    - 07:36:13: \`deployment/checkout: Scaled up replica set checkout-7d64f9fd54 from 0 to 1\`
    - 07:36:16, first failure: \`pod/checkout-7d64f9fd54-j95vv: Back-off restarting failed container app (×13)\`
    - 07:37:28: \`pod/checkout-7d64f9fd54-j95vv: Container app exited with code 1\`

    The first failure on record came 3 s after the change before it. That is a lead, and no proof. Events reach back about 60 min, if the cluster keeps them for the usual time. A pod keeps only its last exit and its last change of readiness."
  `);
});

test('every report of the demo is inert, and fits in one chat message', async () => {
  const { explorer } = await explore({ type: 'recording', file: 'media/demo.json.gz', label: 'Demo' });
  const choices = await explorer.rollouts(true);
  expect(choices.length).toBeGreaterThan(10);
  for (const { object } of choices) {
    const markdown = await explorer.markdown({ type: 'object', target: object });
    assertInert(markdown);
    expect(markdown).toMatch(/recorded \d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC/);
    expect(markdown.length).toBeLessThan(4000);
  }
});

test('no text adds markup, or changes the report’s own', () => {
  const report = ([a, b, c, d, e, f]: string[]) => {
    const subject = { kind: 'Role', namespace: 'shop', name: a };
    const place = { type: 'text', file: `x${b}x`, line: 1, column: 1, endLine: 1, endColumn: 2 } as const;
    const told = { subject, summary: `${b}x${c}`, brief: c, toSettle: `${d}x` };
    const evidence = [{ text: `${e}x` }, { text: `${f}x`, origin: place }];
    const fixes = [{ title: c, detail: d, settings: `x${e}`, edit: { origin: place, find: a, replace: f } }];
    const effect = finding({ ...told, id: 'effect', causedBy: 'root', evidence });
    return markdownOf([finding({ ...told, evidence, fixes }), effect, finding(told)], [`${e}x`], `x${f}`);
  };
  const structure = (markdown: string) =>
    assertInert(markdown)
      .tokens.filter(({ type, block }) => block || type.startsWith('strong'))
      .map(({ type }) => type);
  const plain = structure(report('abcdef'.split('')));
  fc.assert(
    fc.property(fc.array(hostile, { minLength: 6, maxLength: 6 }), (texts) => {
      expect(structure(report(texts))).toEqual(plain);
    }),
    { seed: 6, numRuns: 500 },
  );
});

test.skipIf(process.platform === 'win32')('a shell reads a rendered command as the argv that it was made from', () => {
  const words = fc.sample(hostile, { seed: 6, numRuns: 400 }).filter((word) => inertCommand([word]) !== undefined);
  const command = ['printf', '%s\\n', ...words];
  const [block] = assertInert(markdownOf([finding({ fixes: [{ title: 'Print', command }] })])).blocks;
  expect(words.length).toBeGreaterThan(100);
  expect(execFileSync('sh', ['-c', block], { encoding: 'utf8' })).toBe(`${words.join('\n')}\n`);
});

test('a command that no line can show is left out', () => {
  const fixes = [{ title: 'Delete it', command: ['kubectl', '--context', 'a\nb', 'delete', 'pod', 'web'] }];
  expect(markdownOf([finding({ fixes })])).toMatch(/\*\*Fix:\*\* Delete it\.$/);
});

test.each(['/home/me/.kube/prod', '/Users/Jo Doe/me/prod', 'C:\\Users\\me\\prod'])(
  'the path %s is not shared',
  (path) => {
    const command = ['kubectl', '--context', 'prod', '--kubeconfig', path, 'delete', 'pod', 'web'];
    const origin = { type: 'request', url: '' } as const;
    const markdown = markdownOf(
      [
        finding({
          summary: `The credential plugin ${path} failed.`,
          evidence: [{ text: `https://api.example/api/v1/pods: open '${path}': denied`, origin }],
          toSettle: `Run \`kubectl --kubeconfig '${path}' get pods\`.`,
          fixes: [{ title: 'Delete it', command }],
        }),
      ],
      [`Could not list pods: no file ${path}`],
    );
    expect(markdown).not.toMatch(/\bme\b|kubeconfig/);
    expect(markdown).toContain('https://api.example/api/v1/pods');
    expect(assertInert(markdown).blocks).toEqual(['kubectl --context prod delete pod web\n']);
  },
);

test('a text gives its lines and no time, and is never called healthy', () => {
  const of = ({ world, report, advice }: ReturnType<typeof explain>) => reportMarkdown(world, {}, report, { advice });
  const crash = of(explain('$ kubectl logs web-0', 'panic: open /etc/app/config.yaml: no such file or directory'));
  expect(crash).toContain('Line 2: `panic: open /etc/app/config.yaml: no such file or directory`');
  expect(crash).not.toContain('UTC');
  expect(of(explain('all is quiet'))).toMatch(/^\*\*This text shows no known cause.*would help.*kubectl get pods/s);
});
