// `npm run bench -- logs`: how long a chatty followed log keeps the extension host from other work.
import { runHostTests } from '../harness/editor/host';
import { attachLab } from '../harness/lab/lab';
import { deployment } from '../harness/manifests';
import { Stage } from '../harness/scenarios/support/stage';
import { runToEnd } from '../scripts/support/shutdown';

/** About 2,000 lines a second: JSON, logfmt, colours, addresses to resolve, warnings and errors. */
function chatter(address: string): string {
  const lines = [
    ...Array(3).fill(`{"level":30,"msg":"order placed","order":&,"user":{"id":&},"upstream":"${address}:443"}`),
    ...Array(3).fill('level=info msg="stock checked" sku=K& took=12ms warehouse=north'),
    ...Array(2).fill(`\x1b[32mGET\x1b[0m /orders/& \x1b[36m200\x1b[0m by ${address}:443 in 12 ms`),
    'level=warn msg="slow query" rows=& took=912ms',
    '\x1b[31mERROR\x1b[0m cache write failed for key &',
  ];
  return `while :; do seq $RANDOM 99999 | head -20 | sed 's|.*|${lines.join('\\n')}|'; sleep 0.095; done`;
}

void runToEnd(async () => {
  const lab = attachLab();
  const stage = await Stage.create(lab, 'chatty');
  await stage.rollOut(deployment('web', { run: chatter(lab.serviceIp) }));
  try {
    await runHostTests({ testsPath: 'test/bench/logs-in-host.ts', kubeconfig: lab.kubeconfig });
  } finally {
    await lab.deleteNamespace('chatty');
  }
  console.log('Every target is met.');
  return 0;
});
