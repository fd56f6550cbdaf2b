import type { Rule } from '../rule';
import { EFFECTS, refusalsAs } from './refusals';

const WORDINGS = [
  /kind "(?<kind>\w+)" in (?:versions?|group) \[?"(?<api>[^"]*)"/,
  /could not find (?<api>\S+)\/(?<kind>\w+) for/,
];

export const missingCrd: Rule = {
  cause: 'apply.missing-crd',
  about: {
    when: 'A manifest or a program needs a custom kind, or a version of one, that the cluster does not serve.',
    notFor: 'A built-in version that was removed, which is `api.version-removed`.',
  },
  explains: EFFECTS,
  detect: (world) =>
    refusalsAs(world, 'apply.missing-crd', ({ text, message }) => {
      const { kind = 'the kind', api } = WORDINGS.map((each) => each.exec(text)?.groups).find(Boolean) ?? {};
      const stored = {
        title: 'If the CRD is gone for good, rewrite the stored release with Helm’s mapkubeapis plugin',
      };
      return {
        // One missing add-on is often many missing kinds.
        variant: message.subject ? undefined : api?.split('/')[0],
        brief: `no CRD for ${kind}`,
        summary: `The cluster does not serve ${kind}${api ? ` in ${api}` : ''}: its CRD is not installed, or has no such version.`,
        fixes: [
          {
            title: `Install the CRD of ${kind} first, in a step of its own, or turn off what needs it`,
            detail: `If it is installed, use the version that this shows: kubectl api-resources${api ? ` --api-group=${api.split('/')[0]}` : ''}`,
          },
          ...(text.includes('current release manifest') ? [stored] : []),
        ],
      };
    }),
};
