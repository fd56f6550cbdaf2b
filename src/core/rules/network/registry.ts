import type { Rule } from '../rule';
import { cniNotReady } from './cni-not-ready';
import { dns } from './dns';
import { ipExhausted } from './ip-exhausted';
import { policyBlocks } from './policy-blocks';
import { serviceProxyDown } from './service-proxy-down';
import { wrongPodSubnet } from './wrong-pod-subnet';

export const NETWORK_RULES: readonly Rule[] = [
  wrongPodSubnet,
  cniNotReady,
  ipExhausted,
  dns,
  policyBlocks,
  serviceProxyDown,
];
