// `npm run bench -- editor`: how soon a large log has its marks, and how long the extension host is kept from other work.
import { runHostTests } from '../harness/editor/host';
import { attachLab } from '../harness/lab/lab';
import { runToEnd } from '../scripts/support/shutdown';

void runToEnd(async () => {
  await runHostTests({ testsPath: 'test/bench/editor-in-host.ts', kubeconfig: attachLab().kubeconfig });
  console.log('Every target is met.');
  return 0;
});
