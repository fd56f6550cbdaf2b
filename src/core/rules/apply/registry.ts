import type { Rule } from '../rule';
import { conflict } from './conflict';
import { immutableField } from './immutable-field';
import { invalidManifest } from './invalid-manifest';
import { missingCrd } from './missing-crd';
import { tooLarge } from './too-large';

export const APPLY_RULES: readonly Rule[] = [conflict, immutableField, invalidManifest, missingCrd, tooLarge];
