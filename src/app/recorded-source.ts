import type { Recording } from '../cluster/recording/recording-format';
import { refOf } from '../core/kinds/summarize';
import { InputError } from '../core/model/input-error';
import { fullName, sameRef } from '../core/model/ref';
import { loadRecording } from './dump/read';
import { observationsOf } from './recorded';
import type { Source } from './source';

export async function openRecording(file: string, label: string): Promise<Source> {
  return recordedSource(await loadRecording(file), label);
}

export function recordedSource(recording: Recording, label: string): Source {
  const observations = observationsOf(recording);
  const { namespace, target } = recording.scope;
  return {
    label,
    homeNamespace: namespace,
    namespaces: namespace ? [namespace] : (recording.namespaces ?? []),
    savedTarget: target,
    contact: () => ({ state: 'recorded', at: Date.parse(recording.savedAt) }),
    stamp: () => '',
    observations: () => observations,
    // All the answers that there will ever be are in the file, and it holds nothing open.
    want: () => {},
    checkDelivery: () => {},
    watchStates: () => [],
    close: () => {},
    object: async (ref) => {
      const object = recording.objects.find((each) => sameRef(refOf(each), ref));
      if (!object) throw new InputError(`The recording does not hold ${fullName(ref)}`);
      return object;
    },
  };
}
