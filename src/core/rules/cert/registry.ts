import type { Rule } from '../rule';
import { notIssued } from './not-issued';

export const CERT_RULES: readonly Rule[] = [notIssued];
