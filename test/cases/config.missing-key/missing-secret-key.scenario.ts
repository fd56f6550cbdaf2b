import { deployment, secret } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  setUp(stage) {
    const volumes = [{ name: 'certs', secret: { secretName: 'tls', items: [{ key: 'ca.crt', path: 'ca' }] } }];
    const container = { volumeMounts: [{ name: 'certs', mountPath: '/certs' }] };
    return stage.apply(secret('tls', { 'tls.crt': 'x' }), deployment('edge', { container, pod: { volumes } }));
  },
  findings: stalling('config.missing-key', 'edge'),
  says: [/Secret "tls" has no key "ca\.crt"/],
} satisfies Scenario;
