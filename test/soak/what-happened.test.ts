// Faults of many kinds are caused and ended for real, and then named by `diagnose --since`.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, test, type TestContext } from 'vitest';
import { diagnose } from '../../src/app/diagnose';
import { reportText } from '../../src/core/report/text';
import { outline } from '../harness/cli';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { deployment, IMAGE, job, pod, quota, secret, SERVE, statefulSet } from '../harness/manifests';
import { awaitEvent, failsAtFirst } from '../harness/scenarios/support/past';
import { Stage } from '../harness/scenarios/support/stage';
import { reader } from '../harness/users';

const lab = attachLab();
/** Longer than a sound pod waits for its node or its volumes. */
const OUTAGE_MS = 17_000;

const stageFor = (name: string, { onTestFinished }: TestContext) => Stage.forTest(lab, `past-${name}`, onTestFinished);

async function expectPast({ namespace }: Stage, findings: string[], { expect }: TestContext, kubeconfig?: string) {
  const read = () => diagnose({ namespace, kubeconfig, sinceMs: 1_800_000 });
  const isOver = async () => (await read()).report.findings.every(({ until }) => until);
  await waitFor(`the fault in ${namespace} to end`, isOver, { timeoutMs: 90_000, intervalMs: 3000 }).catch(() => {});
  const { world, scope, report } = await read();
  if (process.env.SHOW) console.log(reportText(world, scope, report));
  expect(outline(report.findings), reportText(world, scope, report)).toEqual(findings);
  return report;
}

const settled = (stage: Stage, name: string) => stage.kubectl('rollout', 'status', name, '--timeout=110s');

describe.runIf(lab.hasNode).concurrent('what happened', () => {
  test('a StatefulSet’s bad image, rolled back', async (context) => {
    const stage = await stageFor('statefulset', context);
    await stage.rollOut(statefulSet('db'));
    await stage.kubectl('set', 'image', 'statefulset/db', `app=${lab.registry}/db:9`);
    await awaitEvent(stage, /Failed to pull image/);
    await stage.kubectl('rollout', 'undo', 'statefulset/db');
    await stage.kubectl('delete', 'pod', 'db-0');
    await settled(stage, 'statefulset/db');
    const { findings } = await expectPast(stage, ['info image.not-found StatefulSet/db'], context);
    context.expect(findings[0].summary).toMatch(/^Over since revision 2 was rolled back/);
  });

  test('a Secret that came late', async (context) => {
    const stage = await stageFor('secret', context);
    await stage.apply(deployment('api', { container: { envFrom: [{ secretRef: { name: 'api' } }] } }));
    await awaitEvent(stage, /secret "api" not found/);
    await sleep(OUTAGE_MS);
    await stage.apply(secret('api', { MODE: 'live' }));
    await settled(stage, 'deployment/api');
    await expectPast(stage, ['info config.missing-secret Deployment/api'], context);
  });

  test('a liveness probe’s kill, also for a user who may not read events', async (context) => {
    const stage = await stageFor('liveness', context);
    const livenessProbe = { httpGet: { port: 8080, path: '/' }, periodSeconds: 2, initialDelaySeconds: 3 };
    await stage.rollOut(deployment('api', failsAtFirst(1, 'sleep 600', { livenessProbe })));
    const expected = ['info probe.liveness-kills Deployment/api'];
    await expectPast(stage, expected, context);
    const resources = ['pods', 'pods/log', 'deployments', 'replicasets'];
    const kubeconfig = await reader(lab, { user: 'no-events', namespace: stage.namespace, resources });
    const { gaps, findings } = await expectPast(stage, expected, context, kubeconfig);
    context.expect(findings[0].certainty).toBe('possible');
    context.expect(gaps).toContain('Faults that have ended may be missing, because events could not be read');
  });

  test('a Job that passed at its second try', async (context) => {
    const stage = await stageFor('job', context);
    const failure = `printf 'Traceback (most recent call last):\\n  File "m.py", line 4\\nKeyError: region\\n'; exit 1`;
    const { run, container, pod: spec } = failsAtFirst(1, failure, { readinessProbe: undefined });
    await stage.apply(
      job('load', { run: run!.replace(SERVE, 'true'), container, pod: { ...spec, restartPolicy: 'OnFailure' } }),
    );
    await stage.kubectl('wait', '--for=condition=Complete', 'job/load', '--timeout=110s');
    await expectPast(stage, ['info container.crash Job/load'], context);
  });

  test('a quota that was raised', async (context) => {
    const stage = await stageFor('quota', context);
    await stage.apply(quota('pods', { pods: '1' }));
    await stage.apply(deployment('api', { replicas: 2 }));
    await awaitEvent(stage, /exceeded quota/);
    await sleep(OUTAGE_MS);
    await stage.apply(quota('pods', { pods: '5' }));
    await settled(stage, 'deployment/api');
    await expectPast(stage, ['info admission.quota Deployment/api'], context);
  });

  test('a node label that came late', async (context) => {
    const stage = await stageFor('label', context);
    await stage.apply(deployment('api', { pod: { nodeSelector: { 'past-pool': 'a' } } }));
    await sleep(OUTAGE_MS);
    await lab.kubectl(['label', 'node', lab.nodeName, 'past-pool=a']);
    context.onTestFinished(async () => {
      await lab.kubectl(['label', 'node', lab.nodeName, 'past-pool-']);
    });
    await settled(stage, 'deployment/api');
    await expectPast(stage, ['info schedule.affinity Deployment/api'], context);
  });

  test('an init container that failed twice', async (context) => {
    const stage = await stageFor('init', context);
    const { run, container, pod: spec } = failsAtFirst(2, 'echo "ERROR: relation orders does not exist"; exit 3');
    const { volumeMounts } = container as any;
    const initContainers = [
      { name: 'migrate', image: IMAGE, command: ['sh', '-c', run!.replace(SERVE, 'true')], volumeMounts },
    ];
    await stage.rollOut(deployment('api', { pod: { ...spec, initContainers } }));
    const { findings } = await expectPast(stage, ['info container.crash Deployment/api'], context);
    context.expect(findings[0].container).toBe('migrate');
  });

  test('a preemption', async (context) => {
    const { expect } = context;
    const stage = await stageFor('preemption', context);
    const container = { ports: [{ containerPort: 8080, hostPort: 18_316 }] };
    await lab.apply({
      apiVersion: 'scheduling.k8s.io/v1',
      kind: 'PriorityClass',
      metadata: { name: 'past' },
      value: 1000,
    });
    context.onTestFinished(async () => {
      await lab.kubectl(['delete', 'priorityclass', 'past']);
    });
    await stage.rollOut(deployment('api', { container }));
    await stage.apply(
      pod('urgent', { run: 'true', container, pod: { priorityClassName: 'past', restartPolicy: 'Never' } }),
    );
    await awaitEvent(stage, /Preempted by/);
    await settled(stage, 'deployment/api');
    const { report } = await diagnose({ namespace: stage.namespace, sinceMs: 1_800_000 });
    // Its replacement may have waited for the port long enough to count.
    const preemption = report.findings.find(({ cause, until }) => cause === 'schedule.preempted' && until);
    expect(preemption?.summary).toContain('past-preemption/urgent');
  });

  test('an eviction for a pod’s own storage limit, which was then raised', async (context) => {
    const stage = await stageFor('eviction', context);
    const writer = (sizeLimit: string) =>
      deployment('api', {
        run: `dd if=/dev/zero of=/cache/a bs=1M count=3; ${SERVE}`,
        container: { volumeMounts: [{ name: 'cache', mountPath: '/cache' }] },
        pod: { volumes: [{ name: 'cache', emptyDir: { sizeLimit } }] },
      });
    await stage.apply(writer('1Mi'));
    await awaitEvent(stage, /exceeds the limit/);
    await stage.rollOut(writer('64Mi'));
    await expectPast(stage, ['info node.pressure Deployment/api'], context);
  });

  test('a node that stopped reporting, and came back', async (context) => {
    const stage = await stageFor('node', context);
    const name = 'past-node';
    // It has no kubelet, so the test reports for it, and the node controller notices the silence.
    const report = async (kind: string, object: string, status: object = {}) => {
      const now = new Date().toISOString();
      const conditions = [
        { type: 'Ready', status: 'True', lastTransitionTime: now, ...(kind === 'node' && { lastHeartbeatTime: now }) },
      ];
      await stage.kubectl(
        'patch',
        kind,
        object,
        '--subresource=status',
        '-p',
        JSON.stringify({ status: { ...status, conditions } }),
      );
    };
    await lab.apply({ apiVersion: 'v1', kind: 'Node', metadata: { name }, spec: { unschedulable: true } });
    context.onTestFinished(async () => {
      await lab.kubectl(['delete', 'node', name]);
    });
    await report('node', name);
    await stage.apply(pod('api', { pod: { nodeName: name } }));
    await report('pod', 'api', { phase: 'Running' });
    await awaitEvent(stage, /Node is not ready/);
    await report('node', name);
    await report('pod', 'api');
    await expectPast(stage, [`info node.not-ready Node/${name}`], context);
  });
});
