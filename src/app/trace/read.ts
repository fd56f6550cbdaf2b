// The few lists that a trace needs. A whole diagnosis would use up its time.
import { coverageOf, type Collection } from '../../cluster/collection';
import type { ApiClient } from '../../cluster/http/client';
import { isDenied, RequestError } from '../../cluster/http/errors';
import { listPages } from '../../cluster/list';
import { listGap } from '../../core/evidence/list';
import { kindInfo } from '../../core/kinds/index';
import { summarize } from '../../core/kinds/summarize';
import type { Facts } from '../../core/model/facts';
import { InputError } from '../../core/model/input-error';
import { NOTHING_OBSERVED, type Coverage } from '../../core/model/observations';
import { Redactor } from '../../core/redact/redactor';
import { World } from '../../core/world/world';

const ROUTES = ['Ingress', 'HTTPRoute', 'GRPCRoute', 'Route'];
const WORKINGS = [
  'Service',
  'Pod',
  'EndpointSlice',
  'NetworkPolicy',
  'Deployment',
  'ReplicaSet',
  'StatefulSet',
  'DaemonSet',
];
/** Without these, nothing can be laid out. */
const NEEDED = ['Service', 'Pod'];

export class PathReader {
  readonly redactor = new Redactor();
  private readonly facts: Facts[] = [];
  private readonly coverage: Coverage[] = [];
  private readonly namespaces = new Set<string>();

  constructor(
    private readonly client: ApiClient,
    private readonly signal: AbortSignal,
  ) {}

  get world(): World {
    const { context, kubeconfig, flags } = this.client.endpoint;
    const [facts, coverage] = [[...this.facts], [...this.coverage]];
    return new World({ ...NOTHING_OBSERVED, now: this.client.now(), context, kubeconfig, flags, facts, coverage });
  }

  get gaps(): string[] {
    return this.coverage.filter(({ state }) => state !== 'complete').map(listGap);
  }

  /** Everywhere, for a user who may, unless `isConfined`. */
  async readRoutes(namespace: string, isConfined: boolean): Promise<void> {
    await Promise.all(
      collectionsOf(ROUTES, namespace).map(async (own) => {
        if (isConfined || isDenied(await this.list({ kind: own.kind }))) await this.list(own);
      }),
    );
  }

  async readNamespaces(namespaces: readonly (string | undefined)[]): Promise<void> {
    const unread = [...new Set(namespaces)].flatMap((each) => (each && !this.namespaces.has(each) ? each : []));
    for (const each of unread) this.namespaces.add(each);
    await Promise.all(
      unread
        .flatMap((namespace) => collectionsOf(WORKINGS, namespace))
        .map(async (collection) => {
          const error = await this.list(collection);
          if (error && NEEDED.includes(collection.kind.kind))
            throw new InputError(
              `Cannot list ${collection.kind.plural} in ${collection.namespace}: ${this.signal.aborted ? 'no answer in time' : error.message}`,
            );
        }),
    );
  }

  private async list(collection: Collection): Promise<RequestError | undefined> {
    try {
      for await (const { objects } of listPages(this.client, collection, this.signal))
        this.facts.push(...objects.flatMap((object) => summarize(this.redactor.object(object)) ?? []));
      this.coverage.push(coverageOf(collection));
      return undefined;
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      // A kind that is not served has no objects to miss.
      if (error.status !== 404) this.coverage.push(coverageOf(collection, error));
      return error;
    }
  }
}

function collectionsOf(kinds: readonly string[], namespace: string): Collection[] {
  return kinds.flatMap((name) => kindInfo(name) ?? []).map((kind) => ({ kind, namespace }));
}
