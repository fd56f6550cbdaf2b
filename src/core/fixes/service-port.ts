import type { ServiceFacts } from '../model/facts';
import type { Fix } from '../model/finding';
import { patched } from './common';

export function setServicePort(
  { ref, ports }: ServiceFacts,
  index: number,
  field: string,
  value: string | number,
): Fix {
  // The command may be run later, when another port has that place.
  const patch = [
    { op: 'test', path: `/spec/ports/${index}/port`, value: ports[index]?.port },
    { op: 'replace', path: `/spec/ports/${index}/${field}`, value },
  ];
  return { title: `Set the Service’s ${field} to ${value}`, actions: patched(ref, patch, 'json') };
}
