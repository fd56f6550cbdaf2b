import type { Rule } from '../rule';
import { imageNotFound } from './not-found';
import { rateLimited } from './rate-limited';
import { registryUnreachable } from './registry-unreachable';
import { imageUnauthorized } from './unauthorized';
import { wrongArchitecture } from './wrong-architecture';

export const IMAGE_RULES: readonly Rule[] = [
  imageNotFound,
  imageUnauthorized,
  rateLimited,
  registryUnreachable,
  wrongArchitecture,
];
