// `npm run bench -- logs`: how long a chatty followed log keeps the extension host from other work.
import { runHostTests } from '../harness/editor/host';
import { attachLab } from '../harness/lab/lab';
import { deployment } from '../harness/manifests';
import { Stage } from '../harness/scenarios/support/stage';
import { runToEnd } from '../scripts/support/shutdown';

/** About 2,000 lines a second, each with an address to resolve. */
const chatter = (address: string) =>
  `while :; do seq 200 | sed "s|$| INFO GET /orders/recent answered 200 by ${address}:443 in 12 ms for a signed-in customer|"; sleep 0.1; done`;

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
