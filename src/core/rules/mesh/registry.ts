import type { Rule } from '../rule';
import { mtlsMismatch } from './mtls-mismatch';

export const MESH_RULES: readonly Rule[] = [mtlsMismatch];
