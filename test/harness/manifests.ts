// Small manifests, for the lab's busybox image.

export const IMAGE = 'lab.local/app:1';
export const BARE_IMAGE = 'lab.local/bare:1';
export const SERVE = 'echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp';
export const HTTP_PROBE = { httpGet: { port: 8080, path: '/' }, periodSeconds: 1 };

export interface PodOptions {
  /** A shell script. It serves HTTP on 8080 by default. */
  run?: string;
  env?: Record<string, string>;
  container?: object;
  pod?: object;
}

export interface WorkloadOptions extends PodOptions {
  replicas?: number;
  spec?: object;
}

export function podSpec({ run = SERVE, env = {}, container, pod }: PodOptions = {}) {
  const variables = Object.entries(env).map(([name, value]) => ({ name, value }));
  return {
    terminationGracePeriodSeconds: 1,
    containers: [{ name: 'app', image: IMAGE, command: ['sh', '-c', run], env: variables, ...container }],
    ...pod,
  };
}

function selecting(kind: string, name: string, options: WorkloadOptions, spec: object) {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: podSpec(options) };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name },
    spec: { selector: { matchLabels: labels }, template, ...spec, ...options.spec },
  };
}

export const deployment = (name: string, options: WorkloadOptions = {}) =>
  selecting('Deployment', name, options, { replicas: options.replicas ?? 1 });

export const statefulSet = (name: string, options: WorkloadOptions = {}) =>
  selecting('StatefulSet', name, options, { replicas: options.replicas ?? 1, serviceName: name });

export const daemonSet = (name: string, options: WorkloadOptions = {}) => selecting('DaemonSet', name, options, {});

export function job(name: string, options: WorkloadOptions) {
  const template = { spec: { restartPolicy: 'Never', ...podSpec(options) } };
  return { apiVersion: 'batch/v1', kind: 'Job', metadata: { name }, spec: { template, ...options.spec } };
}

export function cronJob(name: string, schedule: string, options: WorkloadOptions) {
  const jobTemplate = { spec: job(name, options).spec };
  return { apiVersion: 'batch/v1', kind: 'CronJob', metadata: { name }, spec: { schedule, jobTemplate } };
}

export const pod = (name: string, options: PodOptions = {}) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name },
  spec: podSpec(options),
});

export const service = (name: string, targetPort: number | string = 8080, spec: object = {}) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name },
  spec: { selector: { app: name }, ports: [{ port: 80, targetPort }], ...spec },
});

export const secret = (name: string, stringData: Record<string, string>) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name },
  stringData,
});

export const quota = (name: string, hard: Record<string, string>) => ({
  apiVersion: 'v1',
  kind: 'ResourceQuota',
  metadata: { name },
  spec: { hard },
});
