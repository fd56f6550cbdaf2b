import { activeMatches, CALLER_EFFECTS, captured } from '../../analysis/active-matches';
import { whyCallFailed } from '../../analysis/calls/connection-errors';
import { AGGREGATED_FAILED, isRelayed } from '../../analysis/calls/relayed';
import { fieldEvidence } from '../../analysis/evidence';
import { visit } from '../../analysis/look-up';
import type { Detection, DetectionDetails } from '../../model/detection';
import type { ApiServiceFacts, Message } from '../../model/facts';
import { fullName, type ObjectRef } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import { backendsOf } from '../../world/address';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { companionsOf, serversOf } from './aggregated-server';
import { apiDetection } from './detection';
import { REMOVED_APIS } from './removed-apis';

const NO_ADDRESSES = messagePattern(
  /endpoints(?:lices)? for service\/\S{1,63} in "[^"]{1,63}" have no addresses|service\/\S{1,63} in "[^"]{1,63}" is not present/,
);
const GROUP = String.raw`[a-z][a-z\d-]{0,62}(?:\.[a-z\d-]{1,63}){1,6}`;
const VERSION = String.raw`v\d{1,2}(?:(?:alpha|beta)\d{1,2})?`;
const GROUP_VERSION = new RegExp(String.raw`(?:[\s[]|\/apis\/)(${GROUP})[/ ](${VERSION})\b`);
const API_SERVICE = new RegExp(String.raw`(?:^|[\s"/])(${VERSION}\.${GROUP})`);
const SERVICE = /service\/([a-z\d-]{1,63}) in "([a-z\d-]{1,63})"/;
const SERVICE_COLUMN = /\s([a-z\d-]{1,63})\/([a-z\d-]{1,63})\s{1,80}False/;
/** The server is up and lacks a document or any metric, or the group is simply not there. */
const IS_ANSWERED =
  /OpenAPI spec does not exist|Got empty response|received empty response|ResponseCode: 404|could not find the requested resource(?! \(get \w{1,10}\.metrics\.k8s\.io\))|no metrics returned|is forbidden: /;
/** Every kubectl command says this, whatever it was asked. */
const IN_PASSING = /couldn't get resource list|loading OpenAPI spec|failed to discover some groups/;
/** A new server needs this long to be pulled and started. */
const START_SECONDS = 60;

export const aggregatedUnavailable: Rule = {
  cause: 'api.aggregated-unavailable',
  about: {
    when: 'An APIService is not available, by its condition or by what clients and the API server say of its group. The finding follows its Service to the pods. Where a paste shows no Service, the pods are matched by name or by their log, and other failing pods of their own namespace are taken for its clients.',
    notFor: 'A server that answers but has no OpenAPI document or no metrics, or an APIService less than a minute old.',
  },
  explains: CALLER_EFFECTS,
  followsOutage: true,
  tier: 'secondary',
  detect(world, request) {
    const all = [...world.apiServices.flatMap((each) => byCondition(world, each)), ...byMessages(world)];
    for (const { subject } of all) if (subject?.namespace) visit(world, request, subject, subject.namespace);
    return all;
  },
};

function byCondition(world: World, apiService: ApiServiceFacts): Detection[] {
  const { ref, available, service, createdAt } = apiService;
  if (available?.holds !== false || (world.secondsSince(createdAt) ?? Infinity) < START_SECONDS) return [];
  const said = [available.reason, available.message].filter(Boolean).join(': ');
  return [
    {
      ...describe(world, ref.name, service, said),
      severity: 'error',
      certainty: 'confirmed',
      evidence: [fieldEvidence(apiService, available.path, `APIService ${ref.name} is not available: ${said}`)],
    },
  ];
}

function byMessages(world: World): Detection[] {
  const all = activeMatches(world, AGGREGATED_FAILED, NO_ADDRESSES)
    .map(({ message }) => ({ message, name: apiServiceIn(message.text) }))
    .filter(({ message: { text }, name }) => !IS_ANSWERED.test(text) && isAggregated(text, name));
  const fallback =
    all.find(({ name }) => name)?.name ??
    world.apiServices.find(({ available }) => available?.holds === false)?.ref.name;
  return all.flatMap(({ message, name = fallback }) => {
    const known = world.apiServices.find(({ ref }) => ref.name === name);
    const isMoot = known ? known.available?.holds : world.covers('APIService');
    if (isMoot && world.hasClock) return [];
    const service =
      known?.service ?? all.map((each) => (each.name ?? fallback) === name && serviceIn(each.message)).find(Boolean);
    const details = describe(world, name, service || undefined, message.text);
    const detection = apiDetection(world, message, details);
    return {
      ...detection,
      container: undefined,
      affects: [...(details.affects ?? []), ...callerOf(world, message, detection)],
      tier: IN_PASSING.test(message.text) || message.source !== 'text' ? 'secondary' : detection.tier,
    };
  });
}

function callerOf(world: World, { subject }: Message, { severity }: Detection): ObjectRef[] {
  return subject && severity === 'error' && !world.pod(subject)?.ready ? [subject] : [];
}

function isAggregated(text: string, name: string | undefined): boolean {
  if (!isRelayed(text) && !NO_ADDRESSES.test(text)) return false;
  if (!name) return /Discovery|Endpoints|False \(|service\/|unable to handle the request/.test(text);
  // When the API server itself is down, discovery fails for its own groups too.
  const group = name.slice(name.indexOf('.') + 1);
  return !REMOVED_APIS.some(({ apiVersion }) => apiVersion.startsWith(`${group}/`));
}

function apiServiceIn(text: string): string | undefined {
  const [, group, version] = GROUP_VERSION.exec(text) ?? [];
  const named = captured(API_SERVICE, text) ?? (group && `${version}.${group}`);
  if (named) return named;
  const metrics = /(custom\.|external\.)?metrics\.k8s\.io|Metrics API not available/.exec(text);
  if (metrics) return `v1beta1.${metrics[1] ?? ''}metrics.k8s.io`;
  // OpenShift's groups are all at v1.
  const openshift = captured(/request \(\w{1,16} [a-z]{1,60}\.([a-z.]{1,60}\.openshift\.io)/, text);
  return openshift && `v1.${openshift}`;
}

function serviceIn({ text }: Message): ObjectRef | undefined {
  const [, name, namespace] = SERVICE.exec(text) ?? [];
  if (name) return { kind: 'Service', namespace, name };
  const [, home, listed] = SERVICE_COLUMN.exec(text) ?? [];
  return listed ? { kind: 'Service', namespace: home, name: listed } : undefined;
}

function describe(
  world: World,
  name: string | undefined,
  service: ObjectRef | undefined,
  said: string,
): DetectionDetails & Pick<Detection, 'subject'> {
  const group = name?.slice(name.indexOf('.') + 1);
  const servers = group ? serversOf(world, group, service) : [];
  const why = whyCallFailed(said);
  const own = name ? { kind: 'APIService', name } : null;
  return {
    // The Service places it in a namespace, so that it is not reported for every other.
    subject: service ?? own,
    variant: name,
    brief: `${group ?? 'an aggregated API'} is unavailable`,
    summary: `${name ? `The APIService ${name}` : 'An APIService'}${service ? `, served by ${fullName(service)},` : ''} is unavailable${why ? `: ${why}` : ''}.`,
    toSettle: service
      ? `Look at its pods: kubectl -n ${service.namespace} get endpoints,pods`
      : `Find its Service and the reason: kubectl describe apiservice ${name ?? ''}`.trim(),
    reliesOn: [...(service ? backendsOf(world, service) : []), ...servers.map(({ ref }) => ref)],
    affects: companionsOf(world, servers),
    fixes: [
      {
        title: `Get the pods behind ${service ? fullName(service) : 'it'} ready, and reachable from the control plane`,
        detail: 'Until then discovery is incomplete, and namespaces cannot finish deleting.',
      },
      { title: 'If its server was uninstalled for good, delete the APIService' },
    ],
  };
}
