// A trace with a connection of its own, for the command line.
import type { LoginHost } from '../../cluster/auth/host';
import { resolveEndpoint, type ClusterChoice } from '../../cluster/auth/kubeconfig';
import { ApiClient } from '../../cluster/http/client';
import { PodStreams } from '../../cluster/pod-streams/pod-streams';
import { Writer } from '../../cluster/writer';
import { InputError, messageOf } from '../../core/model/input-error';
import { DEBUG_IMAGE } from '../../core/model/runtime';
import type { ObjectRef } from '../../core/model/ref';
import { oneLine } from '../../core/util/format';
import { planTrace, type TracePlan } from './trace';

type Named = Pick<ObjectRef, 'kind' | 'name'>;

export interface OneTraceRequest extends ClusterChoice {
  target: string | Named;
  namespace?: string;
  from?: Named;
  image?: string;
}

export async function planOneTrace(
  request: OneTraceRequest,
  log: (line: string) => void,
  logins?: LoginHost,
): Promise<TracePlan> {
  const { target, namespace, from, image } = request;
  const client = new ApiClient(resolveEndpoint(request, logins));
  const placed = (named: Named): ObjectRef => ({ ...named, namespace: namespace ?? client.endpoint.namespace });
  await client.credentials.get().catch((error: unknown) => {
    throw new InputError(`Cannot log in: ${messageOf(error)}`);
  });
  return planTrace(
    { writer: new Writer(client), streams: new PodStreams(client), redact: oneLine, log },
    {
      target: typeof target === 'string' ? target : placed(target),
      namespace,
      from: from && placed(from),
      image: image ?? DEBUG_IMAGE,
      needsImage: image !== undefined,
    },
  );
}
