// Why each volume does not fit a claim, by the checks of the volume controller.
import { fieldEvidence } from '../../analysis/evidence';
import type { VolumeFacts } from '../../kinds/persistent-volume';
import type { ClaimFacts } from '../../kinds/persistent-volume-claim';
import { labelsOf } from '../../kinds/shared/metadata';
import type { Evidence } from '../../model/finding';
import { meets, requirementsOf, requirementText } from '../../model/label-selector';
import { fieldsOf } from '../../model/wire';
import { listed } from '../../util/format';
import { scalarOf, stringOf, stringsOf } from '../../util/json';
import { parseMilli } from '../../util/quantity';

const MAX_VOLUMES = 5;

export interface VolumeMismatch {
  volume: VolumeFacts;
  /** Empty if it fits, as far as the claim is shown. */
  faults: { brief: string; text: string; field: string }[];
}

export function classOf({ fields }: ClaimFacts | VolumeFacts): string | undefined {
  return stringOf(fieldsOf<{ storageClassName?: string }>(fields.spec).storageClassName);
}

/** The nearest fit first. */
export function mismatchesOf(claim: ClaimFacts, volumes: readonly VolumeFacts[]): VolumeMismatch[] {
  const named = stringOf(fieldsOf(claim.fields.spec).volumeName);
  const distance = ({ faults }: VolumeMismatch): number => faults.length + Number(faults[0]?.field === 'claimRef') / 2;
  return volumes
    .filter(({ ref }) => !named || ref.name === named)
    .map((volume) => ({ volume, faults: faultsOf(claim, volume) }))
    .sort((a, b) => distance(a) - distance(b));
}

function faultsOf(claim: ClaimFacts, volume: VolumeFacts): VolumeMismatch['faults'] {
  const [wants, has] = [fieldsOf(claim.fields.spec), fieldsOf(volume.fields.spec)];
  const faults: VolumeMismatch['faults'] = [];
  const add = (field: string, brief: string, text: string): number => faults.push({ field, brief, text });
  const { namespace, name } = fieldsOf(has.claimRef);
  const owner = `${stringOf(namespace)}/${stringOf(name)}`;
  if (fieldsOf(volume.fields.status).phase === 'Released')
    add('claimRef', 'volume is released', `is Released, and still reserved for the deleted claim ${owner}`);
  else if (name && (name !== claim.ref.name || namespace !== (claim.ref.namespace ?? namespace)))
    add('claimRef', 'volume is taken', `is taken by claim ${owner}`);
  const classWords = (each: ClaimFacts | VolumeFacts): string =>
    classOf(each) ? `class ${classOf(each)}` : 'no class';
  if (classOf(claim) !== classOf(volume))
    add('storageClassName', 'class differs', `has ${classWords(volume)}, and the claim has ${classWords(claim)}`);
  const request = scalarOf(fieldsOf(fieldsOf(wants.resources).requests).storage);
  const size = scalarOf(fieldsOf(has.capacity).storage);
  if ((parseMilli(request) ?? 0) > (parseMilli(size) ?? Infinity))
    add('capacity', 'volume too small', `has ${size}, and the claim asks for ${request}`);
  const modes = stringsOf(has.accessModes);
  const lacking = stringsOf(wants.accessModes).filter((mode) => !modes.includes(mode));
  if (lacking.length > 0 && modes.length > 0)
    add('accessModes', 'access mode differs', `is ${listed(modes)}, and the claim asks for ${listed(lacking)}`);
  const [mode, wantedMode] = [stringOf(has.volumeMode), stringOf(wants.volumeMode)];
  if (mode && wantedMode && mode !== wantedMode)
    add('volumeMode', 'volume mode differs', `is a ${mode} volume, and the claim asks for ${wantedMode}`);
  const labels = labelsOf(volume.fields);
  for (const each of requirementsOf(wants.selector).filter((requirement) => labels && !meets(labels, requirement))) {
    const own = labels?.[each.key] === undefined ? `no label ${each.key}` : `${each.key}=${labels[each.key]}`;
    add('selector', 'selector misses', `has ${own}, and the claim selects ${requirementText(each)}`);
  }
  return faults;
}

export function mismatchEvidence(mismatches: readonly VolumeMismatch[]): Evidence[] {
  const shown = mismatches.slice(0, MAX_VOLUMES).map(({ volume, faults }) => {
    const { capacity, accessModes } = fieldsOf(volume.fields.spec);
    const labels = Object.entries(labelsOf(volume.fields) ?? {}).map(([key, value]) => `${key}=${value}`);
    const offer = [scalarOf(fieldsOf(capacity).storage) ?? [], stringsOf(accessModes), labels].flat().join(', ');
    const why = faults.map(({ text }) => text).join('; it ') || `is free, with ${offer}`;
    return fieldEvidence(volume, ['spec', faults[0]?.field ?? 'capacity'], `Volume ${volume.ref.name} ${why}`);
  });
  const rest = mismatches.length - shown.length;
  return rest > 0 ? [...shown, { text: `${rest} more fit no better` }] : shown;
}
