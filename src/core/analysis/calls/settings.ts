// The addresses that a container is given, in its env or on its command line.
import type { ContainerFacts, PodFacts, ServiceFacts } from '../../model/facts';
import type { Change, Evidence } from '../../model/finding';
import type { ObjectRef } from '../../model/ref';
import { resolveAddress, serviceNamed } from '../../world/address';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import { isCurrentPod } from '../current';
import { changeEvidence, fieldEvidence } from '../evidence';
import { oneOfEachRevision, stepThatBrought } from '../rollouts/revisions';
import { addressText, type Address } from './connection-errors';

interface Written {
  address: Address;
  /** Absent for the command line. */
  variable?: { name: string; value: string; index: number };
}

export interface Setting extends Written {
  pod: PodFacts;
  container: ContainerFacts;
}

const HOST = String.raw`([a-z][a-z\d.-]{0,252}|\d{1,3}(?:\.\d{1,3}){3})`;
const URL = new RegExp(String.raw`:\/\/(?:[^\s/@]{1,200}@)?${HOST}(?::(\d{2,5}))?(?![\w$:{(-])`, 'g');
const HOST_AND_PORT = new RegExp(String.raw`(?:^|[\s,="'])${HOST}:(\d{2,5})(?![\w.:-])`, 'g');
const DIALLER = new RegExp(
  String.raw`\b(?:nc|nslookup|getent hosts) (?:-\w{1,8} (?:\d{1,3} )?){0,4}${HOST}(?: (\d{2,5}))?(?![\w$.-])`,
  'g',
);
const BARE_HOST = new RegExp(`^${HOST}$`);
const NAMES_A_HOST = /(?:HOST|_HOSTNAME|ADDR|ADDRESS|_SERVER|ENDPOINT)$/i;
/** What a program calls itself, or merely has the form of an address. */
const NOT_DIALLED =
  /NO_PROXY|LISTEN|BIND|ADVERTISE|ALLOWED|ORIGIN|IMAGE|VERSION|CHART|TAGS?$|VIRTUAL|PUBLIC|EXTERNAL|^HOST$/i;
const NO_HOST = /^(?:localhost|true|false|none|null|127\.0\.0\.1|0\.0\.0\.0)$/;
const NO_NETWORK = /\b(?:s3a?|gs|file|unix|sqlite|oci|docker):\/\/\S{0,500}/g;
const PUBLIC_SUFFIX = /^(?:[a-z]{2}|com|net|org|edu|gov|info|biz|cloud|local|internal|lan|corp|invalid|example)$/;

const written = new WeakMap<ContainerFacts, Written[]>();

export function settingsOf(pod: PodFacts, container: ContainerFacts): Setting[] {
  const all = written.get(container) ?? read(container);
  written.set(container, all);
  return all.map((each) => ({ ...each, pod, container }));
}

/** Those of one pod of each revision. */
export const allSettings = onceForEachWorld((world): readonly Setting[] => {
  const named = world.pods.filter((pod) => isCurrentPod(world, pod) && pod.containers[0]?.name);
  return oneOfEachRevision(named).flatMap((pod) => pod.containers.flatMap((container) => settingsOf(pod, container)));
});

function read({ env, commandLine }: ContainerFacts): Written[] {
  const fromEnv = env.flatMap(({ name, value }, index): Written[] => {
    if (!value || NOT_DIALLED.test(name)) return [];
    const portName = name.replace(NAMES_A_HOST, (suffix) => (suffix.startsWith('_') ? '_PORT' : 'PORT'));
    const addresses =
      portName !== name && BARE_HOST.test(value)
        ? [{ host: value, port: Number(env.find((each) => each.name === portName)?.value) || undefined }]
        : addressesIn(value, URL, HOST_AND_PORT);
    return addresses.map((address) => ({ address, variable: { name, value, index } }));
  });
  const fromCommand = addressesIn(commandLine.join(' '), URL, HOST_AND_PORT, DIALLER).map((address) => ({ address }));
  return [...fromEnv, ...fromCommand].filter(({ address }) => !NO_HOST.test(address.host));
}

function addressesIn(text: string, ...patterns: RegExp[]): Address[] {
  const dialled = text.replace(NO_NETWORK, '');
  return patterns.flatMap((pattern) =>
    [...dialled.matchAll(pattern)].map(([, host = '', port]) => ({ host, port: Number(port) || undefined })),
  );
}

export function serviceOf(world: World, { address, pod }: Setting): ServiceFacts | undefined {
  const target = resolveAddress(world, address.host, pod.ref.namespace);
  return target?.type === 'service' ? target : undefined;
}

/** The Service that a name could be, unless it reads as a name on the internet. */
export function serviceMeant(host: string, namespace: string | undefined): ObjectRef | undefined {
  const labels = host.replace(/\.$/, '').split('.');
  const [first = '', second = ''] = labels;
  if (NO_HOST.test(first) || (labels.length === 2 && second !== namespace && PUBLIC_SUFFIX.test(second)))
    return undefined;
  // A pod of a headless Service has its own name in front.
  return serviceNamed(labels[3] === 'svc' ? labels.slice(1).join('.') : host, namespace);
}

export function settingEvidence(world: World, setting: Setting): Evidence[] {
  const { pod, container, variable, address } = setting;
  const step = stepThatBrought(world, pod);
  const change = changeOf(world, setting);
  const path = [...container.specPath, ...(variable ? ['env', variable.index] : ['command'])];
  return [
    fieldEvidence(pod, path, `${variable?.name ?? 'Its command'} names ${addressText(address)}`),
    ...(step && change ? [changeEvidence(step, change)] : []),
  ];
}

/** How the latest rollout changed it, or the variable that holds its port. */
export function changeOf(world: World, { pod, container, variable, address }: Setting): Change | undefined {
  return stepThatBrought(world, pod)?.changes.find(
    ({ container: name, area, label, before = '', after }) =>
      name === container.name &&
      (variable
        ? label === variable.name || (area === 'env' && label.endsWith('PORT') && after === `${address.port}`)
        : area === 'command' && !before.includes(addressText(address))),
  );
}
