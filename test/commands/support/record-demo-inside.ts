// The part of `npm run record-demo` that runs in the lab's network.
import { join } from 'node:path';
import { readRecording, writeRecording } from '../../../src/cluster/recording-file';
import { attachLab } from '../../lab/lab';
import { playIncidents } from '../../lab/scenarios/play';
import { probeIncidents } from '../../lab/scenarios/stream-incidents';
import { awaitFindings } from '../../lab/scenarios/support/scenario';
import { checkout } from '../../lab/system/paths';
import { waitFor } from '../../lab/wait';
import { diagnoseJson, outline } from '../../support/cli';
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
