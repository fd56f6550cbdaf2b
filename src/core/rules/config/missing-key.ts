import { changeEvidence, fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { lookUp } from '../../analysis/look-up';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import { rollBack } from '../../fixes/common';
import { repoint } from '../../fixes/repoint';
import { CONFIG_MAPS } from '../../kinds/core-group';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { PodFacts } from '../../model/facts';
import { clipped, listed } from '../../util/format';
import { nearestName } from '../../util/nearest-name';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { configErrors, NO_ENV_KEY, NO_VOLUME_KEY, type ConfigError } from './config-errors';
import { keysOf } from './keys';
import { describeRetry } from './missing-source';

const VOLUME = /for volume \\?"([^"\\]{1,253})/;
const KEY_FIELD = /\/(?:configMapKeyRef|configMap\/items\/\d+)\/key$/;

interface Lack {
  kind: string;
  name?: string;
  key?: string;
}

export const missingKey: Rule = {
  cause: 'config.missing-key',
  about: {
    when: 'A variable or volume needs a key that its Secret or ConfigMap lacks. For a ConfigMap it offers the nearest key, and is `info` once the key exists. A Secret’s keys are not read, since its values come with them.',
    notFor: 'An optional reference.',
  },
  explains: ['rollout.stalled'],
  *detect(world, request) {
    for (const error of configErrors(world)) {
      const lack = lackIn(error.message.text, world.pod(error.message.subject));
      if (lack) yield describeLack(world, request, error, lack);
    }
  },
};

function lackIn(text: string, pod: PodFacts | undefined): Lack | undefined {
  const kindOf = (word: string): string => (/^secret$/i.test(word) ? 'Secret' : 'ConfigMap');
  const [, variable, source, , name] = NO_ENV_KEY.exec(text) ?? [];
  if (source) return { kind: kindOf(source), name, key: variable };
  const [, word, key] = NO_VOLUME_KEY.exec(text) ?? [];
  if (!word) return undefined;
  const [kind, via] = [kindOf(word), `volume ${VOLUME.exec(text)?.[1]}`];
  const sources = pod?.references.filter((each) => each.kind === kind && each.via === via) ?? [];
  return { kind, key, name: (sources.find(({ keys }) => key && keys.includes(key)) ?? sources[0])?.name };
}

function describeLack(
  world: World,
  request: RequestEvidence,
  error: ConfigError,
  { kind, name, key }: Lack,
): Detection {
  const { message, whose } = error;
  const pod = world.pod(message.subject);
  const namespace = pod?.ref.namespace;
  if (pod && namespace && kind === 'ConfigMap') lookUp(world, request, pod.ref, kind, namespace);
  const configMap = kind === 'ConfigMap' && name ? world.summary(CONFIG_MAPS, { kind, namespace, name }) : undefined;
  const keys = keysOf(configMap);
  const variant = `${name}/${key}`;
  if (key && keys.includes(key) && world.hasClock) return describeRetry(error, `Key "${key}"`, variant);
  const nearest = key && nearestKey(key, keys);
  const source = name ? `${kind} "${name}"` : `The volume’s ${kind}`;
  const use = pod?.references.find((each) => each.name === name && each.keys.includes(key ?? ''));
  const step = stepThatBrought(world, pod);
  const change = step?.changes.find(({ after }) => after !== undefined && (after === key || after === name));
  const picks = (path: string, holder: Record<string, unknown>): boolean =>
    KEY_FIELD.test(path) && (holder.name ?? name) === name;
  return {
    ...whose,
    container: undefined,
    reliesOn: name ? [{ kind, namespace, name }] : [],
    variant,
    certainty: 'confirmed',
    brief: `missing key${key ? ` ${key}` : ''}${name ? ` in ${name}` : ''}`,
    summary: `${source} ${key ? `has no key "${key}"` : 'lacks a key that the pod needs'}${nearest ? `; the nearest is "${nearest}"` : ''}.`,
    evidence: [
      messageEvidence(message),
      ...(pod && use ? [fieldEvidence(pod, use.path, `Required by ${use.via}`)] : []),
      ...(configMap && keys.length > 0
        ? [fieldEvidence(configMap, ['data'], `It has ${clipped(listed(keys), 200)}`)]
        : []),
      ...(step && change ? [changeEvidence(step, change)] : []),
    ],
    since: pod?.createdAt ?? message.firstAt,
    fixes: [
      ...rollBack(world, change && step),
      ...(key && nearest ? [repoint(world, whose.subject, key, nearest, picks)] : []),
      {
        title: `Add the key to ${name ? source : `the ${kind}`}, or correct the reference`,
        detail:
          kind === 'Secret'
            ? `kubectl describe secret ${name ?? 'NAME'} lists its keys without their values.`
            : undefined,
      },
    ],
  };
}

/** Keys are spelled in many styles: `DB_HOST` for `db-host`. */
function nearestKey(key: string, keys: readonly string[]): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[._-]/g, '');
  const others = keys.filter((each) => each !== key);
  return others.find((each) => plain(each) === plain(key)) ?? nearestName(key, others);
}
