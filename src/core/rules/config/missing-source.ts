// What a missing Secret and a missing ConfigMap have in common.
import { changeEvidence, fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import { rollBack } from '../../fixes/common';
import type { Detection } from '../../model/detection';
import type { Reference } from '../../model/facts';
import type { Fix } from '../../model/finding';
import { listed } from '../../util/format';
import { nearestName } from '../../util/nearest-name';
import type { World } from '../../world/world';
import type { ConfigError } from './config-errors';

export interface MissingSource {
  kind: 'Secret' | 'ConfigMap';
  name: string;
  /** Those of its kind in the pod's namespace, as far as they are known. */
  names: readonly string[];
  useInstead(nearest: string, uses: readonly Reference[]): Fix;
}

export function describeMissing(world: World, error: ConfigError, source: MissingSource): Detection {
  const { message, whose, isKubelets } = error;
  const { kind, name, names } = source;
  if (!isKubelets) {
    return {
      ...whose,
      variant: name,
      certainty: 'likely',
      brief: `missing ${kind} ${name}`,
      summary: `A program asks for ${kind} "${name}", which does not exist.`,
      evidence: [messageEvidence(message)],
      fixes: [{ title: `Create ${kind} "${name}", or correct the name or namespace that is asked for` }],
    };
  }
  // The parts of a text may be of different times.
  if (names.includes(name) && world.hasClock) return describeRetry(error, `${kind} "${name}"`, name);
  const pod = world.pod(message.subject);
  const namespace = message.subject?.namespace;
  const nearest = nearestName(
    name,
    names.filter((each) => each !== name),
  );
  const uses = pod?.references.filter((each) => each.kind === kind && each.name === name && !each.optional) ?? [];
  const keys = [...new Set(uses.flatMap((use) => use.keys))];
  const needs = keys.length > 0 ? `It needs the ${keys.length > 1 ? 'keys' : 'key'} ${listed(keys)}. ` : '';
  const step = stepThatBrought(world, pod);
  const change = step?.changes.find(({ after }) => after === name);
  return {
    ...whose,
    container: undefined,
    variant: name,
    certainty: 'confirmed',
    brief: `missing ${kind} ${name}`,
    summary: `${kind} "${name}" does not exist${namespace ? ` in ${namespace}` : ''}${nearest ? `; the nearest name is "${nearest}"` : ''}.`,
    evidence: [
      messageEvidence(message),
      ...(pod && uses[0] ? [fieldEvidence(pod, uses[0].path, `Required by ${uses[0].via}`)] : []),
      ...(step && change ? [changeEvidence(step, change)] : []),
    ],
    since: pod?.createdAt ?? message.firstAt,
    fixes: [
      ...rollBack(world, change && step),
      ...(nearest ? [source.useInstead(nearest, uses)] : []),
      { title: `Create ${kind} "${name}"`, detail: `${needs}The pod then starts by itself.` },
    ],
  };
}

export function describeRetry({ message }: ConfigError, what: string, variant: string): Detection {
  return {
    subject: message.subject ?? null,
    variant,
    severity: 'info',
    certainty: 'confirmed',
    brief: `waiting to retry with ${what.replaceAll('"', '')}`,
    summary: `${what} exists now; the kubelet has not tried again yet.`,
    evidence: [messageEvidence(message)],
    fixes: [],
  };
}
