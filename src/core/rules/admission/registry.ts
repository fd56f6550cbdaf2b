import type { Rule } from '../rule';
import { missingServiceAccount } from './missing-service-account';
import { mutated } from './mutated';
import { podSecurity } from './pod-security';
import { quota } from './quota';
import { webhookDenied } from './webhook-denied';

export const ADMISSION_RULES: readonly Rule[] = [missingServiceAccount, mutated, podSecurity, quota, webhookDenied];
