import { adviceFor, type Advice } from '../../analysis/delivery/reports';
import type { Rule } from '../rule';
import { EFFECTS, refusalsAs } from './refusals';

const ADVICE: Advice = [
  [
    /statefulset spec/,
    'Or delete the StatefulSet with --cascade=orphan, and apply it again',
    'Its pods and claims stay. The usual changes are to volumeClaimTemplates, selector and serviceName. Existing claims keep their size.',
  ],
  [/\bJob\b/, 'Or delete the Job and apply it again, or give each run its own name', 'It then runs again.'],
  [
    /PersistentVolume/,
    'Or create a claim under a new name, and copy the data',
    'Deleting a claim can delete its data.',
  ],
  [
    /spec\.selector/,
    'Or create the workload under a new name, and then delete the old one',
    'Deleting it first stops its pods. Keep labels that change, such as a version, out of the selector.',
  ],
  [
    /clusterIP/,
    'Or leave clusterIP out of the manifest, and apply without --force',
    'A Service that is created again gets a new address.',
  ],
  [/^/, 'Or delete the object and create it again', 'First check what is lost with it.'],
];

export const immutableField: Rule = {
  cause: 'apply.immutable-field',
  about: { when: 'An update changes a field that is fixed at creation. Names the object and the field.' },
  explains: EFFECTS,
  detect: (world) =>
    refusalsAs(world, 'apply.immutable-field', ({ object = 'an object', field = 'a field', words, text }) => ({
      brief: `${field} is immutable`,
      summary: `The update of ${object} changes what is immutable: ${words}`,
      fixes: [
        { title: `Put ${field} back as the cluster has it`, detail: 'kubectl diff shows what differs.' },
        ...adviceFor(ADVICE, text),
      ],
    })),
};
