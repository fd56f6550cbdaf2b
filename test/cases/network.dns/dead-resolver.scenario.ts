import { crashOf } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { client, server, service } from '../../harness/scenarios/support/services';

export default {
  async setUp(stage) {
    await stage.apply(service('catalog'));
    await stage.rollOut(server('catalog'));
    const caller = client('browse', 'http://catalog/');
    Object.assign((caller.spec as any).template.spec, { dnsPolicy: 'None', dnsConfig: { nameservers: ['127.0.0.1'] } });
    await stage.apply(caller);
  },
  findings: ['error network.dns Deployment/browse', ...crashOf('browse', 1)],
  says: [/lookup of catalog fails, although that Service exists/],
} satisfies Scenario;
