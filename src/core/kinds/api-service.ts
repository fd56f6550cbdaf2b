import type { V1APIService } from '@kubernetes/client-node';
import type { ApiServiceFacts } from '../model/facts';
import { fieldsOf, type Wire } from '../model/wire';
import type { KindDefinition } from './definition';
import { conditionsOf, namedRef, type Identity } from './shared/metadata';

export const API_SERVICES: KindDefinition = {
  kind: 'APIService',
  group: 'apiregistration.k8s.io',
  plural: 'apiservices',
  namespaced: false,
  load: 'watched',
  summarize: summarizeApiService,
  tables: [
    {
      columns: ['SERVICE', 'AVAILABLE'],
      bareRow: /^(?<NAME>v\d\w*\.[a-z\d.-]+)\s+(?<SERVICE>[a-z\d-]+\/[a-z\d-]+)\s+(?<AVAILABLE>True|False \(\w+\))/,
      fields({ SERVICE = '', AVAILABLE = '' }) {
        const [namespace, name] = SERVICE.split('/');
        const [status, reason] = AVAILABLE.split(/[ ()]+/);
        return {
          spec: { service: { namespace, name } },
          status: { conditions: [{ type: 'Available', status, reason }] },
        };
      },
    },
  ],
  description: {
    tells: /^Group Priority Minimum$/,
    fields(description) {
      const service = description.under('Service', /^(?:Version|Status)$/);
      const status = description.under('Conditions', /^Events$/);
      const message = status.value('Message', ['status', 'conditions', 0]);
      return {
        spec: { service: { name: service.value('Name'), namespace: service.value('Namespace') } },
        status: {
          conditions: [
            { type: status.value('Type'), status: status.value('Status'), reason: status.value('Reason'), message },
          ],
        },
      };
    },
  },
};

function summarizeApiService(raw: Wire<V1APIService>, identity: Identity): ApiServiceFacts {
  const { name, namespace } = fieldsOf(fieldsOf(raw.spec).service);
  const service = namedRef('Service', name, namespace);
  return { type: 'api-service', ...identity, statusMessages: [], service, available: conditionsOf(raw).Available };
}
