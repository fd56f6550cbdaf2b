import * as v from 'valibot';
import { objectOf, objectsOf, stringOf, timeOf, type JsonObject } from '../util/json';
import type { EvidenceSource } from './source';

const PAGE_SIZE = 500;
const MAX_PAGES = 10;
const RELEASE_NAME = /^[a-z\d](?:[a-z\d.-]{0,61}[a-z\d])?$/;
const STATUSES = [
  'deployed',
  'superseded',
  'failed',
  'pending-install',
  'pending-upgrade',
  'pending-rollback',
  'uninstalling',
  'uninstalled',
  'unknown',
] as const;

const revisionSchema = v.object({
  release: v.pipe(v.string(), v.regex(RELEASE_NAME)),
  number: v.pipe(v.number(), v.safeInteger(), v.minValue(1)),
  status: v.fallback(v.picklist(STATUSES), 'unknown'),
  /** When Helm began it. */
  createdAt: v.number(),
  /** When it got its status. */
  modifiedAt: v.number(),
});

export type HelmRevision = v.InferOutput<typeof revisionSchema>;

type Topic = { type: 'helm-revisions'; namespace: string };
/** `isRoutine`: nothing shows that Helm is used there. */
type Request = Topic & { isRoutine?: boolean };
type Revisions = Topic & { revisions: HelmRevision[] };

declare module '../model/observations' {
  interface EvidenceTypes {
    'helm-revisions': { request: Request; raw: Revisions; result: Revisions };
  }
}

/** The revisions of a namespace's Helm releases. Helm keeps each in a Secret, whose labels tell enough. */
export const helmRevisions: EvidenceSource<'helm-revisions'> = {
  key: ({ namespace }) => `helm-revisions/${namespace}`,
  permission: ({ namespace }) => ({ verb: 'list', resource: 'secrets', namespace }),
  async fetch({ type, namespace }, api) {
    const revisions: HelmRevision[] = [];
    let token: string | undefined;
    for (let page = 0; page < MAX_PAGES; page++) {
      const reply = await api.json({
        kind: { group: '', plural: 'secrets' },
        namespace,
        query: { labelSelector: 'owner=helm', limit: PAGE_SIZE, ...(token && { continue: token }) },
        // With no other type to choose, a server that cannot leave the contents out has to refuse.
        accept: 'application/json;as=PartialObjectMetadataList;v=v1;g=meta.k8s.io',
      });
      if (reply.kind !== 'PartialObjectMetadataList') throw new Error('the server does not list metadata alone');
      revisions.push(...objectsOf(reply.items).flatMap(({ metadata }) => revisionOf(objectOf(metadata))));
      token = stringOf(objectOf(reply.metadata).continue);
      if (!token) return { type, namespace, revisions };
    }
    throw new Error(`there are more than ${PAGE_SIZE * MAX_PAGES} revisions`);
  },
  schema: v.object({ type: v.literal('helm-revisions'), namespace: v.string(), revisions: v.array(revisionSchema) }),
  summarize: (revisions) => revisions,
  gap: ({ namespace }, why) => `Could not list the Secrets that hold Helm’s releases in ${namespace}: ${why}`,
  refreshMs: 5000,
};

function revisionOf({ name, labels, creationTimestamp, managedFields }: JsonObject): HelmRevision[] {
  const { name: release, version, status } = objectOf(labels);
  const createdAt = timeOf(creationTimestamp);
  // The label modifiedAt is by the clock of the machine that ran Helm.
  const modifiedAt = Math.max(createdAt ?? 0, ...objectsOf(managedFields).map(({ time }) => timeOf(time) ?? 0));
  const read = v.safeParse(revisionSchema, { release, number: Number(version), status, createdAt, modifiedAt });
  // A copy under another name is no revision.
  return read.success && name === `sh.helm.release.v1.${read.output.release}.v${read.output.number}`
    ? [read.output]
    : [];
}
