// `npm run bench -- check`: 200 objects, against `kubectl apply --dry-run=server`, first as new ones and then as updates.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { attachLab } from '../harness/lab/lab';
import { checkout } from '../harness/lab/system/paths';
import { programPath } from '../harness/lab/tools/install';
import { kubernetes } from '../harness/lab/tools/packages';
import { deployment, service } from '../harness/manifests';
import { ingress } from '../harness/scenarios/support/routes';
import { runToEnd } from '../scripts/support/shutdown';
import { measureProcess, median } from './scale-processes';

const RUNS = 5;
const APPS = 50;
const LIMIT = 2;
const namespace = 'bench-check';

function manifests(release: string): string {
  const objects = Array.from({ length: APPS }, (_, index) => `app-${index}`).flatMap((name) => {
    const env = [{ name: 'RELEASE', value: release }];
    const container = {
      env,
      envFrom: [{ configMapRef: { name } }],
      ports: [{ containerPort: 8080 }],
      resources: { requests: { cpu: '10m' } },
    };
    const settings = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { release } };
    return [settings, deployment(name, { container }), service(name), ingress(name, name, 80)];
  });
  const file = join(mkdtempSync(join(tmpdir(), 'check-')), 'all.yaml');
  writeFileSync(file, objects.map((each) => stringify(each)).join('---\n'));
  return file;
}

async function main(): Promise<number> {
  const lab = attachLab();
  await lab.namespace(namespace);
  const compare = async (what: string, file: string): Promise<boolean> => {
    const [ours, theirs]: number[][] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      const args = ['apply', '--dry-run=server', '-n', namespace, '-f', file];
      const kubectl = await measureProcess(programPath(kubernetes, 'kubectl'), args, lab.kubeconfig);
      const check = await measureProcess(
        process.execPath,
        [join(checkout, 'dist/cli.js'), 'check', '-n', namespace, file],
        lab.kubeconfig,
      );
      if (kubectl.output.split('(server dry run)').length !== APPS * 4 + 1) throw new Error(kubectl.output);
      if (!/^No problem found in .*200 objects/.test(check.output) || check.output.includes('dry run'))
        throw new Error(check.output);
      ours.push(check.seconds);
      theirs.push(kubectl.seconds);
    }
    const ratio = median(ours) / median(theirs);
    console.log(
      `${ratio <= LIMIT ? 'met   ' : 'MISSED'} 200 ${what}, of kubectl’s time: ${ratio.toFixed(2)} (at most ${LIMIT}); ${median(ours)} s and ${median(theirs)} s`,
    );
    return ratio <= LIMIT;
  };
  const first = manifests('1');
  const asNew = await compare('new objects', first);
  await lab.kubectl(['apply', '-n', namespace, '-f', first]);
  await lab.kubectl([
    'wait',
    '-n',
    namespace,
    'deployments',
    '--all',
    '--for=jsonpath={.status.replicas}=1',
    '--timeout=100s',
  ]);
  return (await compare('updates', manifests('2'))) && asNew ? 0 : 1;
}

void runToEnd(main);
