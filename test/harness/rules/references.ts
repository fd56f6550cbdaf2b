import { summarize } from '../../../src/core/kinds/summarize';
import * as k from './world';

const container = { env: [{ name: 'MODE', valueFrom: { configMapKeyRef: { name: 'settings', key: 'LOG_MODE' } } }] };

const template = { spec: { containers: [{ name: 'main', ...container }] } };

export function blockedBy(text: string, configMaps: Record<string, object>) {
  const facts = Object.entries(configMaps).map(([name, data]) =>
    summarize({ ...k.object('ConfigMap', name, {}, {}), data })!,
  );
  const pod = k.pod('a', k.waiting('CreateContainerConfigError', text), { container });
  return k.diagnose([k.deployment({}, { template }), k.replicaSet(2, 0), pod], {
    answers: [{ type: 'list', kind: 'ConfigMap', namespace: k.NS, facts }],
  });
}
