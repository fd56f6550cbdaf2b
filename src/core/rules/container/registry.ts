import type { Rule } from '../rule';
import { badCommand } from './bad-command';
import { cpuThrottled } from './cpu-throttled';
import { crash } from './crash';
import { dependencyRejected } from './dependency-rejected';
import { dependencyUnreachable } from './dependency-unreachable';
import { listensOnLoopback } from './listens-on-loopback';
import { heapExhausted } from './heap-exhausted';
import { memoryNearLimit } from './memory-near-limit';
import { newErrors } from './new-errors';
import { oomKilled } from './oom-killed';
import { permissionDenied } from './permission-denied';
import { portInUse } from './port-in-use';
import { runAsRoot } from './run-as-root';

export const CONTAINER_RULES: readonly Rule[] = [
  crash,
  oomKilled,
  newErrors,
  memoryNearLimit,
  cpuThrottled,
  heapExhausted,
  badCommand,
  runAsRoot,
  permissionDenied,
  portInUse,
  dependencyRejected,
  dependencyUnreachable,
  listensOnLoopback,
];
