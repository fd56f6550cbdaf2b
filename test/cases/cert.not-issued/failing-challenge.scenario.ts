import { deployment } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { standIn, unmet } from '../../harness/scenarios/support/stand-ins';

export default {
  async setUp(stage) {
    const certificate = await standIn(stage, 'cert-manager.io/v1/Certificate', 'shop', {
      spec: { secretName: 'shop-tls', issuerRef: { name: 'acme' } },
      status: unmet('Ready', 'DoesNotExist', 'Issuing certificate as Secret does not exist'),
    });
    const status = unmet('Ready', 'Pending', 'Waiting on certificate issuance from order shop-1-77: "pending"');
    const request = await standIn(stage, 'cert-manager.io/v1/CertificateRequest', 'shop-1', { status }, certificate);
    const order = await standIn(
      stage,
      'acme.cert-manager.io/v1/Order',
      'shop-1-77',
      { status: { state: 'pending' } },
      request,
    );
    const reason = "Waiting for HTTP-01 challenge propagation: wrong status code '404', expected '200'";
    await standIn(
      stage,
      'acme.cert-manager.io/v1/Challenge',
      'shop-1-77-5',
      { status: { state: 'pending', reason } },
      order,
    );
    await stage.apply(
      deployment('web', {
        container: { volumeMounts: [{ name: 'tls', mountPath: '/tls' }] },
        pod: { volumes: [{ name: 'tls', secret: { secretName: 'shop-tls' } }] },
      }),
    );
  },
  kinds: 'certificates,certificaterequests,orders,challenges',
  findings: [
    'error cert.not-issued Certificate/shop',
    '→ error config.missing-secret Deployment/web',
    '→ → error rollout.stalled Deployment/web',
  ],
  says: [/wrong status code '404'/],
} satisfies Scenario;
