import { deployment, secret } from '../../manifests';
import type { Scenario } from '../support/scenario';
import { stalling } from './stalling';

const settings = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' }, data: { 'log-level': 'info' } };

export const missingConfigMap: Scenario = {
  setUp: (stage) =>
    stage.apply(
      settings,
      deployment('mailer', {
        pod: { volumes: [{ name: 'conf', configMap: { name: 'setings' } }] },
        container: { volumeMounts: [{ name: 'conf', mountPath: '/conf' }] },
      }),
    ),
  findings: stalling('config.missing-configmap', 'mailer'),
  says: [/"setings" does not exist.*nearest name is "settings"/, /Required by volume conf/],
  fixedByCommand: true,
};

export const missingKey: Scenario = {
  setUp: (stage) =>
    stage.apply(
      settings,
      deployment('indexer', {
        container: { env: [{ name: 'LEVEL', valueFrom: { configMapKeyRef: { name: 'settings', key: 'LOG_LEVEL' } } }] },
      }),
    ),
  findings: stalling('config.missing-key', 'indexer'),
  says: [/no key "LOG_LEVEL"; the nearest is "log-level"/],
  fixedByCommand: true,
};

export const missingSecretKey: Scenario = {
  setUp(stage) {
    const volumes = [{ name: 'certs', secret: { secretName: 'tls', items: [{ key: 'ca.crt', path: 'ca' }] } }];
    const container = { volumeMounts: [{ name: 'certs', mountPath: '/certs' }] };
    return stage.apply(secret('tls', { 'tls.crt': 'x' }), deployment('edge', { container, pod: { volumes } }));
  },
  findings: stalling('config.missing-key', 'edge'),
  says: [/Secret "tls" has no key "ca\.crt"/],
};
