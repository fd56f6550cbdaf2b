import { ingress } from '../../harness/scenarios/support/routes';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { server, service } from '../../harness/scenarios/support/services';

const CLASS = {
  apiVersion: 'networking.k8s.io/v1',
  kind: 'IngressClass',
  metadata: { name: 'traefik' },
  spec: { controller: 'traefik.io/ingress-controller' },
};

export default {
  async setUp(stage) {
    await stage.lab.apply(CLASS);
    await stage.rollOut(server('blog'));
    await stage.apply(service('blog'), ingress('blog', 'blog', 80, { ingressClassName: 'nginx' }));
  },
  async tearDown(stage) {
    await stage.kubectl('delete', 'ingressclass', 'traefik');
  },
  findings: ['error route.not-accepted Ingress/blog'],
  says: [/IngressClass "nginx" does not exist; the cluster has traefik/],
  // They do not show that these are all the classes.
  pasted: { describe: [], yaml: [], json: [] },
  fixedByCommand: true,
} satisfies Scenario;
