import type { Rule } from '../rule';
import { badBackend } from './bad-backend';
import { missingTls } from './missing-tls';
import { notAccepted } from './not-accepted';
import { upstreamError } from './upstream-error';

export const ROUTE_RULES: readonly Rule[] = [badBackend, missingTls, notAccepted, upstreamError];
