import { deployment } from '../../harness/manifests';
import { ingress } from '../../harness/scenarios/support/routes';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { server, service } from '../../harness/scenarios/support/services';

function labelled(workload: ReturnType<typeof deployment>) {
  Object.assign(workload.spec.template.metadata.labels, { team: 'search' });
  return workload;
}

export default {
  async setUp(stage) {
    await stage.rollOut(labelled(server('search')), labelled(deployment('indexer', { run: 'exec sleep 86400' })));
    await stage.apply(service('search', { selector: { team: 'search' } }), ingress('search', 'search'));
  },
  findings: ['error service.bad-endpoint Service/search'],
  says: [/selects deployment\/indexer as well as deployment\/search/],
  fixedByCommand: true,
} satisfies Scenario;
