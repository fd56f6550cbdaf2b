import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { lookUp } from '../../analysis/look-up';
import { patched } from '../../fixes/common';
import { PERSISTENT_VOLUMES } from '../../kinds/persistent-volume';
import type { ClaimFacts } from '../../kinds/persistent-volume-claim';
import { STORAGE_CLASSES } from '../../kinds/storage-class';
import type { RequestEvidence } from '../../model/detection';
import type { Message } from '../../model/facts';
import type { Evidence, Fix } from '../../model/finding';
import type { ObjectRef } from '../../model/ref';
import { fieldsOf } from '../../model/wire';
import { listed } from '../../util/format';
import { stringOf } from '../../util/json';
import { nearestName } from '../../util/nearest-name';
import type { World } from '../../world/world';
import { classOf, mismatchesOf, mismatchEvidence, type VolumeMismatch } from './mismatches';

const NO_CLASS = /storageclass\.storage\.k8s\.io \\?"([\w.-]{1,253})\\?" not found/;
const PROVISIONER = /external provisioner \\?["']([\w./-]{1,253})/;
const BY_HAND = 'kubernetes.io/no-provisioner';
const RECREATE = 'A claim’s spec cannot be edited: delete the claim and create it again.';

export interface Why {
  brief: string;
  /** Ends the sentence "The claim has no volume: …". */
  words: string;
  evidence: Evidence[];
  fixes: Fix[];
  toSettle?: string;
  /** Waiting may be all that it takes. */
  mayPass?: boolean;
}

/** `said` is the newest error about the claim. */
export function whyUnbound(
  world: World,
  request: RequestEvidence,
  about: ObjectRef | undefined,
  claim?: ClaimFacts,
  said?: Message,
): Why {
  const knows = (kind: string): boolean => (about && claim ? lookUp(world, request, about, kind) : false);
  const [knowsClasses, knowsVolumes] = [knows('StorageClass'), knows('PersistentVolume')];
  const text = said?.text ?? '';
  const className = claim && classOf(claim);
  const storageClass = world.summary(
    STORAGE_CLASSES,
    className ? { kind: 'StorageClass', name: className } : undefined,
  );
  const mismatches = claim ? mismatchesOf(claim, world.summaries(PERSISTENT_VOLUMES)) : [];
  const [nearest] = mismatches;
  const evidence = said ? [messageEvidence(said)] : [];
  const volumeName = stringOf(fieldsOf(claim?.fields.spec).volumeName);
  if (claim && volumeName && !nearest && (knowsVolumes || fieldsOf(claim.fields.status).phase === 'Lost')) {
    const proof = fieldEvidence(claim, ['spec', 'volumeName'], `Claim ${claim.ref.name} names volume ${volumeName}`);
    const fixes = [{ title: `Create or restore volume ${volumeName}` }];
    return {
      brief: 'volume is missing',
      words: `volume ${volumeName} does not exist`,
      evidence: [...evidence, proof],
      fixes,
    };
  }
  // Volumes that are made by hand may share a class that has no object.
  const isByHand = mismatches.some(({ volume }) => classOf(volume) === className);
  const lostClass = NO_CLASS.exec(text)?.[1] ?? (knowsClasses && !storageClass ? className : undefined);
  if (lostClass && !isByHand) return noClass(world, lostClass, [...evidence, ...mismatchEvidence(mismatches)]);
  const provisioner = PROVISIONER.exec(text)?.[1] ?? stringOf(storageClass?.fields.provisioner);
  const hasFailed = !lostClass && /rovision volume|ProvisioningFailed|binding volumes/.test(`${said?.reason} ${text}`);
  if (provisioner !== BY_HAND && !volumeName && (hasFailed || provisioner)) {
    return {
      brief: hasFailed ? 'provisioning fails' : 'provisioner is silent',
      words: `${provisioner ? `provisioner ${provisioner}` : 'its provisioner'} ${hasFailed ? 'fails to make' : 'has not made'} one`,
      evidence,
      fixes: [
        {
          title: hasFailed ? 'Fix what the provisioner reports' : 'Check that the provisioner is installed and running',
        },
      ],
      mayPass: !hasFailed,
    };
  }
  if (nearest) return noFit(nearest, [...evidence, ...mismatchEvidence(mismatches)]);
  const isClassless = /no storage class is set/.test(text) || (!!claim && !className);
  return {
    brief: isClassless ? 'no class and no volume' : knowsVolumes ? 'no volume exists' : '',
    words: isClassless ? 'it has no storage class, and no volume fits it' : knowsVolumes ? 'there are no volumes' : '',
    evidence,
    fixes: [{ title: 'Create a volume that fits, or give the claim a class that has a provisioner' }],
    toSettle: knowsVolumes
      ? undefined
      : 'See what it asks for and what there is: kubectl get pvc,pv,storageclass -o yaml',
    mayPass: !isClassless && !knowsVolumes,
  };
}

function noClass(world: World, name: string, evidence: Evidence[]): Why {
  const names = world.namesOf('StorageClass');
  const nearest = nearestName(name, names);
  const text = nearest ? `The nearest class is ${nearest}` : `The cluster has class ${listed(names.slice(0, 5))}`;
  return {
    brief: `no class ${name}`,
    words: `storage class ${name} does not exist`,
    evidence: names.length > 0 ? [...evidence, { text }] : evidence,
    fixes: [
      {
        title: `Give the claim ${nearest ? `class ${nearest}` : 'a class that exists'}`,
        detail: RECREATE,
        ...(nearest && { rename: { from: name, to: nearest } }),
      },
      { title: `Create storage class ${name}` },
    ],
  };
}

function noFit({ volume, faults }: VolumeMismatch, evidence: Evidence[]): Why {
  const [fault, another] = faults;
  const { ref } = volume;
  const fixes: Fix[] = [
    { title: 'Create a volume that fits' },
    { title: 'Ask for what a free volume has', detail: RECREATE },
  ];
  if (!fault) {
    const toSettle =
      'Compare the claim’s size, access modes and selector with the volume’s: kubectl get pvc,pv -o yaml';
    return {
      brief: 'no volume fits',
      words: `the free volume ${ref.name} has not been bound to it`,
      evidence,
      fixes,
      toSettle,
      mayPass: true,
    };
  }
  if (!another && fieldsOf(volume.fields.status).phase === 'Released') {
    fixes.unshift({
      title: `Free volume ${ref.name}`,
      detail: 'It still holds the data of its last claim, which the new one will see.',
      actions: patched(ref, { spec: { claimRef: null } }, 'merge'),
    });
  }
  return { brief: fault.brief, words: `volume ${ref.name} ${fault.text}`, evidence, fixes };
}
