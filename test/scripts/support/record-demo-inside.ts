// The part of `npm run record-demo` that runs in the lab's network.
import { join } from 'node:path';
import { readRecording, writeRecording } from '../../../src/cluster/recording/recording-file';
import { diagnoseJson, outline } from '../../harness/cli';
import { attachLab } from '../../harness/lab/lab';
import { checkout } from '../../harness/lab/system/paths';
import { waitFor } from '../../harness/lab/wait';
import { playIncidents } from '../../harness/scenarios/play';
import { probeIncidents } from '../../harness/scenarios/stream-incidents';
import { awaitFindings } from '../../harness/scenarios/support/scenario';
import { runToEnd } from './shutdown';

void runToEnd(async () => {
  const lab = attachLab();
  const cast = await playIncidents(lab);
  const probes = await probeIncidents(lab);
  for (const [stage, scenario] of cast) await awaitFindings(stage, scenario, { alone: false });
  const expected = cast.flatMap(([, { findings }]) => findings).sort();
  const draft = join(lab.stateDir, 'demo.json.gz');
  // Crash loops come and go, so not every moment shows them all.
  await waitFor('a moment that shows every incident', async () => {
    const { findings, gaps } = await diagnoseJson('-A', '--save', draft);
    return gaps.length === 0 && outline(findings).sort().join() === expected.join();
  });
  await writeRecording(join(checkout, 'media/demo.json.gz'), { ...(await readRecording(draft)), probes });
  console.log(`Saved media/demo.json.gz, with ${expected.length + probes.length} findings.`);
  return 0;
});
