import { activeMatches, POD_EFFECTS } from '../../analysis/active-matches';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import type { Fix } from '../../model/finding';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { apiDetection } from './detection';
import { isKind, REMOVED_APIS, type RemovedApi } from './removed-apis';

const NOT_SERVED = messagePattern(
  /no matches for |could not find the requested resource|Failed to find exact match for|Kubernetes API could not find|doesn't have a resource type "p|contains removed kubernetes api|\/v1beta1\/.{1,300}(?:404|Not ?Found)|No matches found for \{/,
);
const VERSION = String.raw`v\d(?:alpha|beta)\d`;
const GROUP = String.raw`(?<group>[a-z][a-z\d.]{1,60})`;
const WORDINGS = [
  String.raw`kind "?(?<kind>\w{1,60})"? in versions? \[?"?${GROUP}\/(?<version>${VERSION})`,
  String.raw`\/apis\/${GROUP}\/(?<version>${VERSION})\/(?:namespaces\/[^/\s]{1,63}\/)?(?<kind>[a-z]{1,60})(?![a-z/])`,
  String.raw`\b${GROUP}\/(?<version>${VERSION})?(?:\.|, (?:Kind|Resource)=)(?<kind>\w{1,60})`,
  String.raw`\*(?<version>${VERSION})\.(?<kind>\w{1,60})`,
  String.raw`find version "(?<version>${VERSION})" of ${GROUP}\/(?<kind>\w{1,60})`,
  String.raw`'api_version': '${GROUP}\/(?<version>${VERSION})', 'kind': '(?<kind>\w{1,60})`,
  String.raw`(?<kind>PodSecurityPolicy|podsecuritypolicies)`,
  String.raw`\(\w{1,10} (?<kind>[a-z]{1,60})\.(?<group>extensions)\b`,
  String.raw`(?:APIs:|for) ${GROUP}\/(?<version>${VERSION}): the server could not find`,
].map((source) => new RegExp(source, 'g'));

export const versionRemoved: Rule = {
  cause: 'api.version-removed',
  about: {
    when: 'A manifest, a Helm release or a program asks for a built-in API version that Kubernetes has removed, up to 1.32. The finding gives the release and the replacement.',
    notFor:
      'A custom resource whose definition is not installed, or a deprecation warning for a version that is still served.',
  },
  explains: POD_EFFECTS,
  detect: (world) =>
    activeMatches(world, NOT_SERVED).flatMap(({ message }) =>
      askedFor(message.text).map((api) => tell(world, message, api)),
    ),
};

function askedFor(text: string): (RemovedApi & { isWholeVersion: boolean })[] {
  // A named object that is missing says nothing of its version.
  if (/" not found/.test(text) && !/no matches for/.test(text)) return [];
  for (const wording of WORDINGS) {
    const found = [...text.matchAll(wording)].flatMap(({ groups = {} }) => {
      const { group, version, kind } = groups as Partial<Record<string, string>>;
      const api = REMOVED_APIS.find(
        (each) =>
          (!kind || isKind(each, kind)) &&
          (!group || each.apiVersion.startsWith(`${group}/`)) &&
          (!version || each.apiVersion.endsWith(`/${version}`)),
      );
      return api ? [{ ...api, isWholeVersion: !kind }] : [];
    });
    if (found.length > 0) return found;
  }
  return [];
}

function tell(world: World, message: Message, api: RemovedApi & { isWholeVersion: boolean }): Detection {
  const { apiVersion, kind, release, replacement, isWholeVersion } = api;
  const instead = replacement ? `use ${replacement}` : 'Pod Security admission takes its place';
  return apiDetection(world, message, {
    variant: `${apiVersion}/${kind}`,
    brief: `${apiVersion} is no longer served`,
    summary: isWholeVersion
      ? `The cluster no longer serves ${apiVersion}.`
      : `Kubernetes ${release} stopped serving ${kind} in ${apiVersion}; ${instead}.`,
    fixes: fixesFor(message, api),
  });
}

function fixesFor({ text }: Message, { apiVersion, kind, replacement }: RemovedApi): Fix[] {
  const upgrade = { title: 'Upgrade the chart or the program to a release that supports this cluster' };
  if (/current release manifest|from (?:current )?release manifest.{0,40}for delete/.test(text))
    return [{ title: 'Rewrite the stored release with Helm’s mapkubeapis plugin, then upgrade' }, upgrade];
  if (!text.includes('no matches for')) return [upgrade];
  const edit = replacement
    ? {
        title: `Change the ${kind}’s apiVersion to ${replacement}`,
        detail: 'Some fields may have changed with it.',
        rename: { from: apiVersion, to: replacement },
      }
    : { title: `Remove the ${kind}, or turn it off in the chart’s values` };
  return [edit, upgrade];
}
