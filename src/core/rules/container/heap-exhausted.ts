import { fieldEvidence } from '../../analysis/evidence';
import type { Detection } from '../../model/detection';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import {
  CONTAINER_EFFECTS,
  describeContainerError,
  errorWords,
  failingContainerWords,
  loggedErrors,
  type ContainerError,
} from '../container-errors';
import type { Rule } from '../rule';

const EXHAUSTED = messagePattern([
  [
    'Java',
    /OutOfMemoryError:? (?:Java heap space|GC overhead|Metaspace|Compressed class|Direct buffer|Cannot reserve)/,
    'java.lang.OutOfMemoryError: Java heap space',
  ],
  ['Node.js', /JavaScript heap out of memory/, 'FATAL ERROR: Allocation failed - JavaScript heap out of memory'],
  ['.NET', /System\.OutOfMemoryException/, "Exception of type 'System.OutOfMemoryException' was thrown."],
  ['PHP', /Allowed memory size of \d+ bytes exhausted/, 'Allowed memory size of 134217728 bytes exhausted'],
]);
/** The wording, and the setting that limits it. */
const SETTINGS: readonly [RegExp, string][] = [
  [/Metaspace|Compressed class/, '-XX:MaxMetaspaceSize'],
  [/Direct buffer|Cannot reserve/, '-XX:MaxDirectMemorySize'],
  [/JavaScript/, '--max-old-space-size'],
  [/System\./, 'DOTNET_GCHeapHardLimit'],
  [/Allowed memory/, 'PHP’s memory_limit'],
];
const HEAP_FLAG = /-Xmx\w+|-XX:Max\w+(?:Size|Percentage)=[\w.]+|--max[-_]old[-_]space[-_]size=\d+/g;

export const heapExhausted: Rule = {
  cause: 'container.heap-exhausted',
  about: {
    when: 'Java, Node.js, .NET or PHP reaches its own memory limit. Gives its heap flags and the container’s limit. A warning if the program carries on',
    notFor: 'A kill by the kernel, a flag such as `-XX:+ExitOnOutOfMemoryError`',
  },
  explains: CONTAINER_EFFECTS,
  replaces: ['container.crash'],
  detect: (world) => loggedErrors(world, EXHAUSTED).map((error) => describe(world, error)),
};

function describe(world: World, error: ContainerError): Detection {
  const { pod, container, match } = error;
  const setting = SETTINGS.find(([words]) => words.test(match[0]))?.[1] ?? '-Xmx or -XX:MaxRAMPercentage';
  const given = [...(container?.commandLine ?? []), ...(container?.env ?? []).map(({ value }) => value)];
  const limit = container?.limits.memory;
  const sizes = [...(given.join(' ').match(HEAP_FLAG) ?? []), ...(limit ? [`a memory limit of ${limit}`] : [])];
  return describeContainerError(world, error, {
    brief: 'its heap is exhausted',
    summary: `${failingContainerWords(error)} reaches its runtime’s own memory limit: ${errorWords(error)}`,
    facts:
      pod && container && sizes.length > 0
        ? [fieldEvidence(pod, container.specPath, `It has ${sizes.join(', ')}`)]
        : [],
    fix: {
      title: `Raise ${setting}, or find what fills the heap`,
      detail: `Keep the heap to about three quarters of the container’s memory limit${limit ? `, ${limit}` : ''}.`,
    },
  });
}
