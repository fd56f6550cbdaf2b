import type { Rule } from '../engine/rule';
import { quota } from './admission/quota';
import { certExpired } from './api/cert-expired';
import { credentialPlugin } from './api/credential-plugin';
import { forbidden } from './api/forbidden';
import { noKubeconfig } from './api/no-kubeconfig';
import { tlsNameMismatch } from './api/tls-name-mismatch';
import { tlsUntrusted } from './api/tls-untrusted';
import { unauthorized } from './api/unauthorized';
import { unreachable } from './api/unreachable';
import { missingSecret } from './config/missing-secret';
import { crash } from './container/crash';
import { oomKilled } from './container/oom-killed';
import { imageNotFound } from './image/not-found';
import { wrongPodSubnet } from './network/wrong-pod-subnet';
import { livenessKills } from './probe/liveness-kills';
import { stalled } from './rollout/stalled';
import { insufficientResources } from './schedule/insufficient-resources';

/** Every rule. Their order means nothing. */
export const RULES: readonly Rule[] = [
  certExpired,
  crash,
  credentialPlugin,
  forbidden,
  imageNotFound,
  insufficientResources,
  livenessKills,
  missingSecret,
  noKubeconfig,
  oomKilled,
  quota,
  stalled,
  tlsNameMismatch,
  tlsUntrusted,
  unauthorized,
  unreachable,
  wrongPodSubnet,
];
