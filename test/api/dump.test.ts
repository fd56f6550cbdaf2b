// What the real `kubectl cluster-info dump` writes.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { outline, watchglass } from '../harness/cli';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { deployment } from '../harness/manifests';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();

test('either format gives the same cause, as a folder and on standard output', async ({ onTestFinished }) => {
  const stage = await Stage.forTest(lab, 'dump', onTestFinished);
  const root = await mkdtemp(join(tmpdir(), 'dump-'));
  onTestFinished(() => rm(root, { recursive: true }));
  await stage.apply(deployment('web', { pod: { serviceAccountName: 'absent' } }));
  await waitFor('the refusal', async () => JSON.stringify(await stage.get('deployments')).includes('FailedCreate'));
  for (const format of ['json', 'yaml']) {
    const args = ['cluster-info', 'dump', '--namespaces', stage.namespace, '-o', format];
    const [folder, file] = [join(root, format), join(root, `${format}.txt`)];
    await lab.kubectl([...args, '--output-directory', folder]);
    await writeFile(file, (await lab.kubectl(args)).stdout);
    for (const path of [folder, file]) {
      const { code, stdout } = await watchglass(['explain', '--json', path]);
      // Other tests' nodes are in the dump too.
      const own = outline(JSON.parse(stdout).findings).filter((line) => line.endsWith('/web'));
      expect([code, own]).toEqual([
        1,
        ['error admission.missing-service-account Deployment/web', '→ error rollout.stalled Deployment/web'],
      ]);
    }
  }
});
