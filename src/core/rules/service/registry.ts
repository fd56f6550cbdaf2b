import type { Rule } from '../rule';
import { badEndpoint } from './bad-endpoint';
import { loadBalancerPending } from './load-balancer-pending';
import { missing } from './missing';
import { noEndpoints } from './no-endpoints';
import { portMismatch } from './port-mismatch';
import { selectorMismatch } from './selector-mismatch';

export const SERVICE_RULES: readonly Rule[] = [
  missing,
  selectorMismatch,
  portMismatch,
  noEndpoints,
  badEndpoint,
  loadBalancerPending,
];
