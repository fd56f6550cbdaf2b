// The API server's refusals of an object, whichever tool passes them on.
import { lineOf } from '../../analysis/attribution';
import { gist, reported, reportsOf } from '../../analysis/delivery/reports';
import type { CauseId } from '../../model/cause';
import type { Detection, DetectionDetails } from '../../model/detection';
import type { Message } from '../../model/facts';
import { append } from '../../util/collections';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import { CONFLICT, CONTEXT, IMMUTABLE, INVALID, NO_KIND, TOO_LARGE } from './wordings';

export interface Refusal {
  message: Message;
  /** With the lines that belong to it, and without the objects that it prints whole. */
  text: string;
  /** From the field or the words that decide. */
  words: string;
  /** `Deployment web`. */
  object?: string;
  field?: string;
}

/** A message that shows several is of the first. */
const CAUSES = [
  ['apply.too-large', TOO_LARGE],
  ['apply.immutable-field', IMMUTABLE],
  ['apply.conflict', CONFLICT],
  ['apply.missing-crd', NO_KIND],
  ['apply.invalid-manifest', INVALID],
] as const;

/** A refusal keeps a controller from creating its pods, or a program from starting. */
export const EFFECTS: readonly CauseId[] = ['rollout.stalled', 'container.crash'];

/** Other rules have these: a policy's verdict, and a source that cannot be rendered. */
const OF_OTHERS = /denied (?:the )?request|generate manifest|Manifest generation|failed to download openapi|^Warning: /;
const BUILT_IN =
  /(?:in versions? \[?"|in group "|could not find )(?:[a-z]+|(?:networking|storage|scheduling|node|discovery|certificates|coordination|events|apiextensions|apiregistration|admissionregistration|rbac\.authorization|flowcontrol\.apiserver)\.k8s\.io)(?:\d?"|\/)/i;
const OBJECTS = [
  /\b([A-Z]\w+)(?:\.[a-z\d.]+)? "([^"]+)" (?:is invalid|in namespace)/,
  /\b([A-Z]\w+)\/(?:[a-z\d-]+\/)?([\w.:-]+) (?:dry-run|apply) failed/,
];
const FIELD = /([\w.[\]/-]+): (?:Required value|(?:Invalid|Unsupported|Duplicate) value|Forbidden|Not found|Too )/g;
const CONTEXT_LINES = 6;

const refusals = onceForEachWorld((world) => {
  // A very long line is kept in parts.
  const lines = new Map<string, Message[]>();
  for (const { message } of reportsOf(world, ...CAUSES.map(([, pattern]) => pattern)))
    append(lines, JSON.stringify(message.origin), message);
  return [...lines.values()].flatMap((parts) => {
    const own = parts
      .sort((a, b) => world.messages.indexOf(a) - world.messages.indexOf(b))
      .map(({ text }) => text)
      .join(' ');
    const [message] = parts as [Message];
    const [cause, pattern] = CAUSES.find(([, each]) => each.test(own)) ?? [];
    const isRemark = (message.level === 'info' || message.level === 'debug') && !/fail/i.test(own);
    if (!cause || !pattern || isRemark || OF_OTHERS.test(own)) return [];
    const isBuiltIn = cause === 'apply.missing-crd' && BUILT_IN.test(own);
    // `api.version-removed` knows which of these Kubernetes once served.
    if (isBuiltIn && /\dbeta\d|\dalpha\d|in group|could not find|PodSecurityPolicy/.test(own)) return [];
    return { cause: isBuiltIn ? 'apply.invalid-manifest' : cause, ...read(world, message, own, pattern) };
  });
});

function read(world: World, message: Message, own: string, pattern: RegExp): Refusal {
  const distance = ({ origin }: Message): number => lineOf(origin) - lineOf(message.origin);
  const near = world
    .matching(CONTEXT)
    .map((each) => each.message)
    .filter((each) => each.section === message.section && Math.abs(distance(each)) <= CONTEXT_LINES);
  const heading = /^\s*\* /.test(own) ? near.findLast((each) => distance(each) < 0)?.text : undefined;
  const rest = near.filter((each) => distance(each) > 0 && !each.text.startsWith('The ')).map((each) => each.text);
  const text = [heading ?? [], own, rest].flat().join(' ');
  const { index = 0, 0: shown = '' } = pattern.exec(text) ?? {};
  const field = [...text.matchAll(FIELD)].findLast((each) => each.index < index + shown.length);
  const [, kind, name] = OBJECTS.map((each) => each.exec(text)).find(Boolean) ?? [];
  return {
    message,
    text,
    words: gist(text.slice(field?.index ?? index), 400),
    object: kind && `${kind} ${name}`,
    field: field?.[1],
  };
}

export function refusalsAs(world: World, cause: CauseId, tell: (refusal: Refusal) => DetectionDetails): Detection[] {
  return refusals(world)
    .filter((each) => each.cause === cause)
    .map((refusal) => ({
      ...reported(world, refusal.message),
      // A controller is refused each of its pods under another name.
      variant: refusal.message.subject ? undefined : refusal.object,
      evidence: [{ text: gist(refusal.text), origin: refusal.message.origin }],
      ...tell(refusal),
    }));
}
