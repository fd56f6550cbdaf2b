import { ingress } from '../../harness/scenarios/support/routes';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { server, service } from '../../harness/scenarios/support/services';

export default {
  async setUp(stage) {
    await stage.rollOut(server('login'));
    await stage.apply(service('login'), ingress('login', 'login', 80, { tls: [{ secretName: 'login-tls' }] }));
  },
  findings: ['error route.missing-tls Ingress/login'],
  says: [/the TLS Secret "login-tls", which does not exist/],
  // None of them lists Secrets.
  pasted: { describe: [], yaml: [], json: [] },
} satisfies Scenario;
