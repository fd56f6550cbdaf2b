// Reads what a check needs of the cluster: no events, no logs, and of Secrets only names and metadata.
import { resourcePath } from '../../cluster/collection';
import { EvidenceFetcher } from '../../cluster/evidence-fetcher';
import type { ApiClient } from '../../cluster/http/client';
import { isDenied, RequestError } from '../../cluster/http/errors';
import type { ClusterState } from '../../core/engine/check/cluster';
import { fieldAt } from '../../core/engine/check/planned';
import { templatePathOf } from '../../core/engine/check/pods';
import { topicKey } from '../../core/evidence/sources';
import { CONFIG_MAPS } from '../../core/kinds/core-group';
import { refOf } from '../../core/kinds/summarize';
import type { Coverage, EvidenceRequest, EvidenceResult } from '../../core/model/observations';
import { CLUSTER, refKey, type ObjectRef } from '../../core/model/ref';
import type { Redactor } from '../../core/redact/redactor';
import { objectOf, stringOf, type JsonObject } from '../../core/util/json';

const ALWAYS = ['Pod', 'Deployment', 'StatefulSet', 'DaemonSet', 'CronJob', 'Service', 'Ingress', 'ResourceQuota'];
/** A change to a Service can break these. */
const ROUTES = ['HTTPRoute', 'GRPCRoute', 'Route'];
const AUTOSCALED = /^karpenter\.sh\/|^cluster-autoscaler\.|^eks\.amazonaws\.com\/compute-type$/;

export class ClusterReader {
  /** A list that got no answer. */
  failure?: string;

  private readonly fetcher: EvidenceFetcher;
  private readonly asked = new Set<string>();
  private readonly objects = new Map<string, JsonObject>();
  private readonly coverage: Coverage[] = [];
  private readonly answers: EvidenceResult[] = [];
  private readonly unread: string[] = [];
  private autoscaler?: { isThere: boolean | undefined };

  constructor(
    private readonly client: ApiClient,
    private readonly redactor: Redactor,
  ) {
    this.fetcher = new EvidenceFetcher(client, redactor);
  }

  async start(refs: readonly ObjectRef[]): Promise<void> {
    const hasPods = refs.some((ref) => templatePathOf(ref));
    const needs = refs.flatMap(({ kind, namespace }) =>
      (namespace ? [...ALWAYS, ...(kind === 'Service' ? ROUTES : [])] : []).map((each): EvidenceRequest => ({
        type: 'list',
        kind: each,
        namespace,
      })),
    );
    await Promise.all([
      this.fetch(hasPods ? [...needs, { type: 'list', kind: 'Node' }] : needs),
      hasPods && this.lookForAutoscaler(),
    ]);
  }

  /** False if all of them have been asked for already. */
  async fetch(needs: readonly EvidenceRequest[]): Promise<boolean> {
    const fresh = needs.filter((need) => !this.asked.has(topicKey(need)) && this.asked.add(topicKey(need)));
    await Promise.all(fresh.map((need) => this.answer(need)));
    return fresh.length > 0;
  }

  state(): ClusterState {
    const { context, kubeconfig, flags } = this.client.endpoint;
    const objects = [...this.objects.values()].map((each) => this.redactor.objectWithoutCopies(each));
    const { coverage, answers } = this;
    return {
      now: this.client.now(),
      context,
      kubeconfig,
      flags,
      objects,
      coverage,
      answers,
      autoscaler: this.autoscalerOf(objects),
    };
  }

  gaps(): string[] {
    return this.unread.toSorted();
  }

  private async answer(need: EvidenceRequest): Promise<void> {
    const fetched = await this.fetcher.fetch(need);
    if (need.type === 'list')
      this.coverage.push({
        kind: need.kind,
        namespace: need.namespace,
        state: 'raw' in fetched ? 'complete' : 'failed',
      });
    if (!('raw' in fetched)) {
      const { gap, error } = fetched;
      const text = gap.replace(/^Could not tell whether (.*) were edited/, 'Could not read the keys of $1');
      this.unread.push(text);
      if (error instanceof RequestError && !isDenied(error) && error.status !== 404) this.failure ??= text;
    } else if (fetched.raw.type === 'config') this.answers.push(fetched.raw);
    else if (fetched.raw.type === 'list')
      for (const object of fetched.raw.objects) this.objects.set(refKey(refOf(object) ?? CLUSTER), object);
  }

  /** Managed clusters hide the autoscaler's pod, and keep its status. */
  private async lookForAutoscaler(): Promise<void> {
    const paths = [resourcePath(CONFIG_MAPS, 'kube-system', 'cluster-autoscaler-status'), '/apis/karpenter.sh'];
    const isThere = (path: string): Promise<boolean | undefined> =>
      this.client.text(path).then(
        () => true,
        (error: unknown) => (error instanceof RequestError && error.status === 404 ? false : undefined),
      );
    const answers = await Promise.all(paths.map(isThere));
    this.autoscaler = { isThere: answers.includes(true) || (answers.includes(undefined) ? undefined : false) };
  }

  private autoscalerOf(objects: readonly JsonObject[]): string | undefined {
    const nodes = objects.filter(({ kind }) => kind === 'Node');
    const isMarked = nodes.some(({ metadata }) => {
      const { labels, annotations } = objectOf(metadata);
      return Object.keys({ ...objectOf(labels), ...objectOf(annotations) }).some((key) => AUTOSCALED.test(key));
    });
    if (isMarked || this.autoscaler?.isThere) return 'the cluster’s autoscaler';
    const isInCloud = nodes.some((node) =>
      /^(?!kind:|k3s:)./.test(stringOf(fieldAt(node, ['spec', 'providerID'])) ?? ''),
    );
    return isInCloud && this.autoscaler?.isThere === undefined ? 'an autoscaler that you cannot see' : undefined;
  }
}
