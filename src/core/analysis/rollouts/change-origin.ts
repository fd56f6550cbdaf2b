import type { RevisionFacts, WorkloadFacts } from '../../model/facts';
import type { Change } from '../../model/finding';
import type { FieldPath } from '../../model/origin';
import { fieldsOf } from '../../model/wire';
import type { JsonObject } from '../../util/json';

type Holder = RevisionFacts | WorkloadFacts;

/** The object and the field that show a change. A field that was removed is only in the earlier template. */
export function changedField(from: Holder, to: Holder, { keys, after }: Change): [Holder, FieldPath] {
  const holder = after === undefined ? from : to;
  const path: (string | number)[] = [...(holder.ref.kind === 'ControllerRevision' ? ['data'] : []), 'spec', 'template'];
  let value: unknown = JSON.parse(holder.template);
  for (const key of keys) {
    if (Array.isArray(value)) {
      const index = value.findIndex((item, place) => (fieldsOf(item as JsonObject).name ?? `${place}`) === key);
      path.push(index);
      value = value[index];
    } else {
      path.push(key);
      value = fieldsOf(value as JsonObject)[key];
    }
  }
  return [holder, path];
}
