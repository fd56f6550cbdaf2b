// Releases made by the real Helm.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from '../../lab/system/run';
import { programPath } from '../../lab/tools/install';
import { helm3 } from '../../lab/tools/packages';
import { deployment, HTTP_PROBE, job, SERVE } from '../../manifests';
import type { Stage } from './stage';

export class Release {
  constructor(
    private readonly stage: Stage,
    readonly name: string,
    private readonly bundle = helm3,
  ) {}

  /** It may fail, as many here are meant to. */
  async upgrade(objects: object[], ...flags: string[]) {
    return run(programPath(this.bundle, 'helm'), await this.argsFor(objects, flags), { check: false });
  }

  async install(objects: object[]) {
    const { code, stderr } = await this.upgrade(objects, '--wait', '--timeout=110s');
    if (code !== 0) throw new Error(stderr);
  }

  /** Kills Helm once `reached` settles, as a cancelled pipeline does. */
  async interrupt(objects: object[], reached: () => Promise<unknown>) {
    const helm = spawn(programPath(this.bundle, 'helm'), await this.argsFor(objects, ['--wait']), { stdio: 'ignore' });
    const exited = once(helm, 'exit');
    await reached().finally(() => helm.kill('SIGKILL'));
    await exited;
  }

  private async argsFor(objects: object[], flags: string[]) {
    await this.stage.lab.beforeRelease?.(this.stage.namespace, objects);
    const chart = await mkdtemp(join(tmpdir(), 'chart-'));
    await mkdir(join(chart, 'templates'));
    await writeFile(join(chart, 'Chart.yaml'), `apiVersion: v2\nname: ${this.name}\nversion: 1.0.0\n`);
    await writeFile(join(chart, 'templates/all.yaml'), objects.map((each) => JSON.stringify(each)).join('\n---\n'));
    return ['upgrade', '--install', this.name, chart, '-n', this.stage.namespace, ...flags];
  }
}

const START = `case $BATCH_SIZE in *[!0-9]*) echo "FATAL cannot parse \\"$BATCH_SIZE\\" as an integer"; exit 1;; esac
${SERVE}`;

/** A Deployment with its ConfigMap, whose checksum is in the pod template as charts have it. */
export function configured(name: string, batchSize: string, container: object = {}) {
  const envFrom = [{ configMapRef: { name } }];
  const workload = deployment(name, { run: START, container: { envFrom, readinessProbe: HTTP_PROBE, ...container } });
  const checksum = createHash('sha256').update(batchSize).digest('hex');
  Object.assign(workload.spec.template.metadata, { annotations: { 'checksum/config': checksum } });
  return [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { BATCH_SIZE: batchSize } }, workload];
}

export function hook(name: string, phase: string, script: string, annotations: object = {}) {
  return {
    ...job(name, { run: script, spec: { backoffLimit: 0 } }),
    metadata: { name, annotations: { 'helm.sh/hook': phase, ...annotations } },
  };
}

export const FAILING_MIGRATION = `echo "applying 0042_add_currency"; echo 'ERROR: column "currency" of relation "invoices" already exists'; exit 1`;
