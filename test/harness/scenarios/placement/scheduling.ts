import { deployment } from '../../manifests';
import type { Scenario } from '../support/scenario';

export const stalledBy = (cause: string) => [`error ${cause} Deployment/web`, '→ error rollout.stalled Deployment/web'];

/** A rolling update whose new pod needs the place that the old one has. */
const heldByOldRevision = (options: object): Pick<Scenario, 'setUp' | 'fixedByCommand'> => ({
  async setUp(stage) {
    await stage.rollOut(deployment('web', options));
    await stage.apply(deployment('web', { ...options, env: { RELEASE: '2' } }));
  },
  fixedByCommand: true,
});

export const nodeSelector: Scenario = {
  setUp: (stage) => stage.apply(deployment('web', { pod: { nodeSelector: { 'kubernetes.io/os': 'linuz' } } })),
  findings: stalledBy('schedule.affinity'),
  says: [/asks for kubernetes.io\/os=linuz; nodes have kubernetes.io\/os=linux/],
  fixedByCommand: true,
};

const apart = { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app: 'web' } } };

export const antiAffinity: Scenario = {
  ...heldByOldRevision({
    pod: { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [apart] } } },
  }),
  findings: stalledBy('schedule.anti-affinity'),
  says: [/the old revision holds the place/],
};

export const topologySpread: Scenario = {
  setUp(stage) {
    const constraint = { ...apart, topologyKey: 'rack', maxSkew: 1, minDomains: 2, whenUnsatisfiable: 'DoNotSchedule' };
    return stage.apply(deployment('web', { pod: { topologySpreadConstraints: [constraint] } }));
  },
  findings: stalledBy('schedule.anti-affinity'),
  says: [/nodes lack the label rack/],
  fixedByCommand: true,
};

export const hostPort: Scenario = {
  ...heldByOldRevision({
    pod: { hostNetwork: true },
    run: 'exec sleep 3600',
    container: { ports: [{ containerPort: 18_471 }] },
  }),
  findings: stalledBy('schedule.host-port'),
  says: [/host port 18471 free: the old revision holds it/],
};

export const noScheduler: Scenario = {
  setUp: (stage) => stage.apply(deployment('web', { pod: { schedulerName: 'batch' } })),
  findings: stalledBy('schedule.no-scheduler'),
  says: [/The scheduler that the pod names, batch,/],
  fixedByCommand: true,
};
