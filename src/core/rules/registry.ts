import type { Rule } from '../engine/rule';
import { quota } from './admission/quota';
import { certExpired } from './api/cert-expired';
import { credentialPlugin } from './api/credential-plugin';
import { etcdUnhealthy } from './api/etcd-unhealthy';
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
import { backendRestart } from './stream/backend-restart';
import { buffered } from './stream/buffered';
import { cut } from './stream/cut';
import { http2Stall } from './stream/http2-stall';
import { idleTimeout } from './stream/idle-timeout';
import { maxLifetime } from './stream/max-lifetime';
import { silentDrop } from './stream/silent-drop';
import { upgradeRefused } from './stream/upgrade-refused';
import { versionSkew } from './stream/version-skew';

/** Every rule. Their order means nothing. */
export const RULES: readonly Rule[] = [
  backendRestart,
  buffered,
  certExpired,
  crash,
  credentialPlugin,
  cut,
  etcdUnhealthy,
  forbidden,
  http2Stall,
  idleTimeout,
  imageNotFound,
  insufficientResources,
  livenessKills,
  maxLifetime,
  missingSecret,
  noKubeconfig,
  oomKilled,
  quota,
  silentDrop,
  stalled,
  tlsNameMismatch,
  tlsUntrusted,
  unauthorized,
  unreachable,
  upgradeRefused,
  versionSkew,
  wrongPodSubnet,
];
