// The commonest steps of a set-up as plain requests. Each start of kubectl takes 0.1 to 0.3 s of processor time.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { json } from 'node:stream/consumers';
import { parse } from 'yaml';

interface Server {
  server: string;
  /** With a client certificate. */
  kubeconfig: string;
}

/** Gives the reply's JSON, and throws unless the status is 2xx. A PATCH is a merge patch. */
export async function send({ server, kubeconfig }: Server, method: string, path: string, body?: object): Promise<any> {
  const { clusters, users } = parse(readFileSync(kubeconfig, 'utf8'));
  const [ca, cert, key] = [
    clusters[0].cluster['certificate-authority-data'],
    users[0].user['client-certificate-data'],
    users[0].user['client-key-data'],
  ].map((data) => Buffer.from(data, 'base64'));
  const headers = { 'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json' };
  const sent = request(server + path, { method, headers, ca, cert, key, signal: AbortSignal.timeout(120_000) });
  const [response] = (await once(sent.end(body && JSON.stringify(body)), 'response')) as [IncomingMessage];
  const reply: any = await json(response);
  if (response.statusCode! < 300) return reply;
  throw new Error(`${method} ${path} was answered with ${response.statusCode} (${reply.reason}): ${reply.message}`);
}

/** `name` is a kind, or any name that kubectl takes for it. */
async function resourceOf(lab: Server, apiVersion: string, name: string, namespace = 'default') {
  const root = `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}`;
  const found = (await send(lab, 'GET', root)).resources.find(
    (each: any) =>
      !each.name.includes('/') && [each.kind, each.name, each.singularName, ...(each.shortNames ?? [])].includes(name),
  );
  if (!found) return undefined;
  const { kind, namespaced } = found;
  return { kind, namespaced, path: `${root}${namespaced ? `/namespaces/${namespace}` : ''}/${found.name}` };
}

/** What `kubectl apply` does with a new object. Throws if it exists, or is refused. */
export async function create(lab: Server, object: any): Promise<void> {
  const resource = await resourceOf(lab, object.apiVersion, object.kind, object.metadata.namespace);
  if (!resource) throw new Error(`${object.kind} is not served.`);
  const namespace = resource.namespaced ? (object.metadata.namespace ?? 'default') : undefined;
  const annotated = (more: object) => ({
    ...object,
    metadata: { ...object.metadata, namespace, annotations: { ...object.metadata.annotations, ...more } },
  });
  const applied = { 'kubectl.kubernetes.io/last-applied-configuration': `${JSON.stringify(annotated({}))}\n` };
  const query = 'fieldManager=kubectl-client-side-apply&fieldValidation=Strict';
  await send(lab, 'POST', `${resource.path}?${query}`, annotated(applied));
}

/** What `kubectl -n NAMESPACE get RESOURCE [NAME] -o json` gives, in the core and apps groups. Otherwise undefined. */
export async function read(lab: Server, args: string[]): Promise<any> {
  const [, namespace, type, name] = /^-n (\S+) ([a-z]+)(?: (\w\S*))?$/.exec(args.join(' ')) ?? [];
  for (const apiVersion of type ? ['v1', 'apps/v1'] : []) {
    const resource = await resourceOf(lab, apiVersion, type, namespace);
    if (!resource) continue;
    const shown = (object: any) => ({
      apiVersion,
      kind: resource.kind,
      ...object,
      metadata: { ...object.metadata, managedFields: undefined },
    });
    if (name) return shown(await send(lab, 'GET', `${resource.path}/${name}`));
    return { apiVersion: 'v1', kind: 'List', items: (await send(lab, 'GET', resource.path)).items.map(shown) };
  }
  return undefined;
}
