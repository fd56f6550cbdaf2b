import type { Rule } from '../rule';
import { aggregatedUnavailable } from './aggregated-unavailable';
import { certExpired } from './cert-expired';
import { credentialPlugin } from './credential-plugin';
import { etcdFull } from './etcd-full';
import { etcdUnhealthy } from './etcd-unhealthy';
import { forbidden } from './forbidden';
import { kubeletUnreachable } from './kubelet-unreachable';
import { noKubeconfig } from './no-kubeconfig';
import { serviceIpUnreachable } from './service-ip-unreachable';
import { throttled } from './throttled';
import { tlsNameMismatch } from './tls-name-mismatch';
import { tlsUntrusted } from './tls-untrusted';
import { unauthorized } from './unauthorized';
import { unreachable } from './unreachable';
import { versionRemoved } from './version-removed';
import { webhookUnavailable } from './webhook-unavailable';

export const API_RULES: readonly Rule[] = [
  aggregatedUnavailable,
  certExpired,
  credentialPlugin,
  etcdFull,
  etcdUnhealthy,
  forbidden,
  kubeletUnreachable,
  noKubeconfig,
  serviceIpUnreachable,
  throttled,
  tlsNameMismatch,
  tlsUntrusted,
  unauthorized,
  unreachable,
  versionRemoved,
  webhookUnavailable,
];
