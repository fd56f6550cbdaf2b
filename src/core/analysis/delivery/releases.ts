// Sorts what Helm, Flux and Argo CD report by the stage that failed.
import { ARGO_APPLICATIONS } from '../../kinds/argo-application';
import { FLUX_SOURCES, HELM_RELEASES, KUSTOMIZATIONS } from '../../kinds/flux';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import { refKey, type ObjectRef } from '../../model/ref';
import { nearDependenciesOf } from '../../world/dependencies';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import { isStarting } from '../object-health';
import { gist, otherFacts, reported, reportsOf, wordsFrom } from './reports';
import { BARE_TIMEOUT, OF_HELM, STAGES, type Stage } from './wordings';

export interface ReleaseFailure {
  stage: Stage;
  message: Message;
  /** What failed, in the tool's words. */
  words: string;
}

/** The failure is that of the applied objects, and not of applying them. */
export const WAITED =
  /timed? ?out|deadline|not ready|health|Degraded|stalled resources|retries exhausted|attempt\(s\)/i;
const SOURCE_KINDS = FLUX_SOURCES.map(({ kind }) => kind);
/** `Deployment/shop/web`, as Flux and Helm 4 name it. */
const MEMBER = /\b(?<kind>[A-Z]\w+)\/(?<namespace>[a-z\d-]+)\/(?<name>[a-z\d.-]*[a-z\d])/g;
const ARGO_SOURCE = /^(?:Its sync status is )?(?:ComparisonError|InvalidSpecError|Unknown$)/;

const failures = onceForEachWorld((world): ReleaseFailure[] => {
  const found = new Map<Message, ReleaseFailure>();
  for (const [stage, pattern] of STAGES)
    for (const each of reportsOf(world, pattern))
      if (!found.has(each.message)) found.set(each.message, { stage, message: each.message, words: wordsFrom(each) });
  const helmOutputs = new Set(world.matching(OF_HELM).map(({ message }) => message.section));
  for (const { message } of world.matching(BARE_TIMEOUT))
    if (helmOutputs.has(message.section) || /\bhelm /.test(message.section?.command ?? ''))
      found.set(message, { stage: 'release', message, words: message.text });
  const judged = new Set<string>();
  for (const definition of [...FLUX_SOURCES, HELM_RELEASES, KUSTOMIZATIONS, ARGO_APPLICATIONS])
    for (const facts of world.summariesAnywhere(definition)) {
      const { ref, health, deletedAt } = facts;
      if (health?.state !== 'failing' || !health.message || deletedAt !== undefined) continue;
      if (definition !== ARGO_APPLICATIONS && isStarting(world, facts)) continue;
      const { message, statement = '' } = health;
      const { kind } = ref;
      const words = gist(message.text || statement, 400);
      const isSource = SOURCE_KINDS.includes(kind) || ARGO_SOURCE.test(statement);
      const stage = isSource ? 'source' : (found.get(message)?.stage ?? (kind === 'HelmRelease' ? 'release' : 'sync'));
      found.set(message, { stage, message, words });
      if (!/retries exhausted/.test(words)) judged.add(refKey(ref));
    }
  // An object's status is newer than its events.
  return [...found.values()].filter(
    ({ message: { source, subject } }) => source !== 'event' || !subject || !judged.has(refKey(subject)),
  );
});

export function failuresAt(world: World, stage: Stage): ReleaseFailure[] {
  return failures(world).filter((each) => each.stage === stage);
}

export function isOfRelease(world: World, message: Message): boolean {
  return failures(world).some((each) => each.message === message);
}

/** With the objects whose faults can explain it. */
export function releaseDetection(
  world: World,
  { message, words }: ReleaseFailure,
): Omit<Detection, 'brief' | 'summary' | 'fixes'> {
  const said = reported(world, message);
  const facts = otherFacts(world, message.subject);
  const all = facts ? nearDependenciesOf(world, facts.ref) : [];
  const members = [...message.text.matchAll(MEMBER)].map(({ groups }) => ({ ...groups }) as unknown as ObjectRef);
  // Whoever pastes pods beside a wait that failed shows what was waited for.
  const awaited = members.length > 0 ? members : all.length === 0 && world.isExcerpt ? world.podOwners : all;
  const sources = (facts?.uses ?? []).filter(({ kind }) => SOURCE_KINDS.includes(kind));
  return {
    ...said,
    evidence: message.text ? said.evidence : [{ text: words, origin: message.origin }],
    reliesOn: [...sources, ...(WAITED.test(`${facts?.health?.statement} ${message.text}`) ? awaited : [])],
  };
}
