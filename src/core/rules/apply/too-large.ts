import { adviceFor, type Advice } from '../../analysis/delivery/reports';
import type { Rule } from '../rule';
import { EFFECTS, refusalsAs } from './refusals';

const ADVICE: Advice = [
  [
    /annotations: Too long/,
    'Apply it on the server side',
    'Client-side apply copies the whole object into its last-applied-configuration annotation. Use kubectl apply --server-side, or ServerSideApply=true in Argo CD.',
  ],
  [
    /sh\.helm\.release|create: failed to create/,
    'Make the chart smaller',
    'Helm stores all its files in one Secret. List those that it does not need in .helmignore, or split it.',
  ],
  [/^/, 'Split the object, or move its data to a volume or an image', 'A ConfigMap or a Secret holds 1 MiB.'],
];

export const tooLarge: Rule = {
  cause: 'apply.too-large',
  about: {
    when: 'An object, its last-applied annotation or a stored Helm release is over the API server’s size limit.',
  },
  explains: EFFECTS,
  detect: (world) =>
    refusalsAs(world, 'apply.too-large', ({ object = 'An object', words, text }) => ({
      brief: 'too large to apply',
      summary: `${object} is too large: ${words}`,
      fixes: adviceFor(ADVICE, text),
    })),
};
