import { captured } from '../../analysis/active-matches';
import { adviceFor, type Advice } from '../../analysis/delivery/reports';
import type { Rule } from '../rule';
import { EFFECTS, refusalsAs } from './refusals';

const NAMED_FIELD = /unknown field "([^"]+)"|Go struct field \w*\.(\S+)|\): \.(\S+): |required field "([^"]+)"/;

export const invalidManifest: Rule = {
  cause: 'apply.invalid-manifest',
  about: {
    when: 'A manifest or a Helm template cannot be parsed, or the API server finds a field unknown, missing, of the wrong type or invalid. Names the object and the field.',
    notFor: 'A warning of an unknown field; the verdict of an admission webhook.',
  },
  explains: EFFECTS,
  detect: (world) =>
    refusalsAs(world, 'apply.invalid-manifest', ({ object, words, text, ...refusal }) => {
      const field = captured(NAMED_FIELD, text) ?? refusal.field;
      const it = field ?? 'the field';
      const advice: Advice = [
        [
          /(?:number|bool) into .* type string|expected string, got|int64 to string/,
          `Put the value of ${it} in quotes`,
          'In a Helm template, pipe it through quote.',
        ],
        [
          /unknown field|not declared in schema/,
          `Correct the spelling or the indentation of ${it}`,
          'If the field is new, upgrade the CRD or the cluster first. Helm does not upgrade CRDs.',
        ],
        [
          /no matches for kind/,
          'Correct the kind or its apiVersion',
          'kubectl api-resources lists those that the cluster serves.',
        ],
        [/already allocated/, `Choose another value for ${it}, or leave it out`, 'Another Service has it.'],
        [/does not match template/, 'Give the pod template every label that the selector has'],
        [
          /nil pointer|execution error|specifications of the schema/,
          'Set or correct the value that it names in the release’s values',
        ],
        [
          /YAML|parse error|\/templates\//,
          'Correct the file at the line that it names',
          'For a chart, helm template --debug shows what it renders.',
        ],
        [/^/, `Correct ${it} in the manifest`, 'kubectl apply --dry-run=server checks it without a change.'],
      ];
      return {
        brief: field ? `invalid ${field}` : 'invalid manifest',
        summary: `${object ?? 'A manifest'} is invalid: ${words}`,
        fixes: adviceFor(advice, text),
      };
    }),
};
