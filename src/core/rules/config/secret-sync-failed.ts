import {
  adviceFor,
  gist,
  gistEvidence,
  named,
  reported,
  reportsOf,
  wordsFrom,
  type Advice,
} from '../../analysis/delivery/reports';
import { healthEvidence, isStarting, recentWarnings } from '../../analysis/object-health';
import { isWarningEvent } from '../../kinds/event';
import { SECRET_SYNCS } from '../../kinds/secret-sync';
import type { Detection } from '../../model/detection';
import type { OtherFacts } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

const FAILS = messagePattern([
  [
    'External Secrets',
    /could not get secret data from provider|\sSecretSyncedError\b/,
    'could not get secret data from provider',
  ],
  [
    'External Secrets',
    /error (?:processing spec\.data|retrieving secret at \.data)/,
    'error processing spec.data[0] (key: db), err: Secret does not exist',
  ],
  [
    'External Secrets',
    /could not get (?:Cluster)?SecretStore "|SecretStore "?[\w.-]{1,253}"? is not ready/,
    'could not get SecretStore "vault"',
  ],
  [
    'Sealed Secrets',
    /no key could decrypt secret|Failed to unseal: /,
    'Failed to unseal: no key could decrypt secret (password)',
  ],
  [
    'Sealed Secrets',
    /already exists and is not managed by SealedSecret/,
    'Resource "db" already exists and is not managed by SealedSecret',
  ],
  [
    'Vault’s operator',
    /Failed to (?:read Vault secret|get Vault auth login|sync the secret, )/,
    'Failed to read Vault secret: Error making API request.',
  ],
  [
    'Secrets Store CSI driver',
    /failed to mount secrets store objects for pod \S{1,320}, err|failed to get secretproviderclass/,
    'failed to mount secrets store objects for pod shop/till, err: rpc error',
  ],
]);

const ADVICE: Advice = [
  [
    /no key could decrypt/,
    'Seal it again with this cluster’s certificate, under the same name and namespace',
    'Or restore the controller’s earlier sealing key.',
  ],
  [/not managed by SealedSecret/, 'Annotate the existing Secret with sealedsecrets.bitnami.com/managed=true'],
  [
    /get secretproviderclass/,
    'Create the SecretProviderClass in the pod’s namespace, or correct its name in the volume',
  ],
  [/SecretStore.{0,300}not (?:found|ready)/, 'Create or fix the store, or correct the name and kind in secretStoreRef'],
  [/is sealed/, 'Unseal Vault'],
  [
    /denied|forbidden|authoriz|authenticat|credentials|log ?in|\b40[13]\b/i,
    'Correct the store’s credentials or role, and let that identity read the secret',
  ],
  [
    /not exist|not ?found|\b404\b|empty response/i,
    'Create what the message names, or correct its key, path or property',
  ],
  [
    /dial tcp|no such host|timeout|deadline|x509/,
    'Check the provider’s address and certificate, and that the controller can reach it',
  ],
  [
    /^/,
    'Read the provider’s answer in its events',
    'kubectl describe shows them, and the controller’s log has the rest.',
  ],
];

export const secretSyncFailed: Rule = {
  cause: 'config.secret-sync-failed',
  about: {
    when: 'External Secrets, Sealed Secrets, Vault’s operator or the Secrets Store CSI driver cannot get a secret. Quotes the provider’s answer, and explains the missing Secret.',
    notFor: 'An error that a successful sync has followed.',
  },
  explains: ['config.secret-sync-failed', 'config.missing-secret', 'rollout.stalled'],
  replaces: ['volume.mount-failed'],
  detect(world) {
    const objects = new Set(SECRET_SYNCS.flatMap((each) => world.summariesAnywhere(each)));
    const lines = reportsOf(world, FAILS).filter(
      ({ message }) => !objects.has(world.object(message.subject) as OtherFacts),
    );
    return [
      ...[...objects].flatMap((each) => describe(world, each) ?? []),
      ...lines.map((line) => ({
        ...reported(world, line.message),
        brief: 'secret not synced',
        summary: `A secret cannot be synced: ${wordsFrom(line)}`,
        fixes: adviceFor(ADVICE, line.message.text),
      })),
    ];
  },
};

function describe(world: World, facts: OtherFacts): Detection | undefined {
  const { ref, health, provides, uses, deletedAt } = facts;
  const events = world.messagesAbout(facts).filter(isWarningEvent);
  const isFailing = health?.state === 'failing';
  // Only events have the provider's answer, and retries can be further apart than a recent event is old.
  const [event] = isFailing ? events.sort((a, b) => (b.lastAt ?? 0) - (a.lastAt ?? 0)) : recentWarnings(world, events);
  // Vault's operator sets no conditions before its version 1.0.
  if (deletedAt !== undefined || !(isFailing || (event && health?.state === 'unknown'))) return undefined;
  if (!event && isStarting(world, facts)) return undefined;
  const words = gist(event?.text ?? (health?.message?.text || (health?.statement ?? '')), 400);
  const secret = provides?.[0] && !facts.isPartial ? `Secret "${provides[0].name}"` : 'its Secret';
  const isStore = ref.kind.endsWith('Store');
  return {
    subject: ref,
    severity: 'error',
    certainty: 'confirmed',
    brief: isStore ? 'store is not ready' : 'secret not synced',
    summary: `${named(ref, `The ${ref.kind}`)} cannot ${isStore ? 'reach its provider' : `sync ${secret}`}: ${words}`,
    evidence: [...(event ? [gistEvidence(event)] : []), ...healthEvidence(facts)],
    since: health?.message?.firstAt ?? event?.firstAt,
    reliesOn: uses,
    affects: provides,
    fixes: adviceFor(ADVICE, words),
  };
}
