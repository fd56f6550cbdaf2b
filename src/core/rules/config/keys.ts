import type { ConfigMapFacts } from '../../kinds/core-group';
import { fieldsOf } from '../../model/wire';

export function keysOf(configMap: ConfigMapFacts | undefined): string[] {
  return Object.keys({ ...fieldsOf(configMap?.fields.data), ...fieldsOf(configMap?.fields.binaryData) });
}
