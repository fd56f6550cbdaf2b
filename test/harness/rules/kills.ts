import * as k from './world';

export const container = {
  resources: { limits: { memory: '1Gi' } },
  livenessProbe: { tcpSocket: { port: 9090 }, periodSeconds: 5 },
};

export const killing = (pod: object, options = {}) =>
  k.event(pod, 'Killing', 'Container main failed liveness probe, will be restarted', { container: 'main', ...options });
