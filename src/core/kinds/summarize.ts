import type { V1ResourceQuota } from '@kubernetes/client-node';
import { WORKLOAD_KINDS, type Facts } from '../model/facts';
import { isLookedUp } from '../model/kinds';
import type { ObjectRef } from '../model/ref';
import { scalarsOf, type JsonObject } from '../util/json';
import { summarizeEvent } from './event';
import { conditionMessage, conditionsOf, identityOf, namedRef, refOf } from './metadata';
import { summarizeNode } from './node';
import { summarizePod } from './pod';
import { summarizeApiService, summarizeEndpoints, summarizeService, summarizeSlice } from './service';
import { summarizeRevision, summarizeWorkload } from './workload';
import { fieldsOf, type AnyObject, type Wire } from './wire';

/** Reduces an object to what rules and rows read. Undefined for one that nothing reads. */
export function summarize(raw: JsonObject): Facts | undefined {
  const ref = refOf(raw);
  if (!ref) return undefined;
  const identity = identityOf(raw, ref);
  switch (ref.kind) {
    case 'Pod':
      return summarizePod(raw, { ...identity, owner: identity.owner ?? deployedBy(raw, ref) });
    case 'Event':
      return summarizeEvent(raw, identity);
    case 'ReplicaSet':
    case 'ReplicationController':
      return summarizeRevision(raw, identity);
    case 'Node':
      return summarizeNode(raw, identity);
    case 'Service':
      return summarizeService(raw, identity);
    case 'EndpointSlice':
      return summarizeSlice(raw, identity);
    case 'Endpoints':
      return summarizeEndpoints(raw, identity);
    case 'APIService':
      return summarizeApiService(raw, identity);
    case 'Namespace': {
      const statusMessages = Object.values(conditionsOf(raw)).flatMap((each) =>
        each?.holds ? conditionMessage(identity, each) : [],
      );
      return { type: 'namespace', ...identity, statusMessages };
    }
    case 'ResourceQuota': {
      const { hard, used } = fieldsOf((raw as Wire<V1ResourceQuota>).status);
      return { type: 'quota', ...identity, statusMessages: [], hard: scalarsOf(hard), used: scalarsOf(used) };
    }
    default: {
      if (isLookedUp(ref.kind)) return { type: 'other', ...identity, statusMessages: [], fields: raw };
      const kind = WORKLOAD_KINDS.find((workloadKind) => workloadKind === ref.kind);
      return kind && summarizeWorkload(raw, identity, kind);
    }
  }
}

/** OpenShift runs each rollout from a pod that has no controller, and that stays behind when it has ended. */
function deployedBy({ metadata }: AnyObject, { namespace }: ObjectRef): ObjectRef | undefined {
  const revision = fieldsOf(fieldsOf(metadata).labels)['openshift.io/deployer-pod-for.name'];
  return namedRef('ReplicationController', revision, namespace);
}
