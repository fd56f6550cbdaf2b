import { ingress } from '../../harness/scenarios/support/routes';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { server, service } from '../../harness/scenarios/support/services';

export default {
  async setUp(stage) {
    await stage.rollOut(server('wishlist'));
    await stage.apply(service('wishlist'), ingress('gifts', 'wishlist', 8080));
  },
  findings: ['error route.bad-backend Ingress/gifts'],
  says: [/port 8080 of Service wishlist, which has only 80; 8080 is its targetPort/],
  fixedByCommand: true,
  demoNamespace: 'warehouse',
} satisfies Scenario;
