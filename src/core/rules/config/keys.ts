import type { OtherFacts } from '../../model/facts';
import { objectOf } from '../../util/json';

export function keysOf(configMap: OtherFacts | undefined): string[] {
  return Object.keys({ ...objectOf(configMap?.fields.data), ...objectOf(configMap?.fields.binaryData) });
}
