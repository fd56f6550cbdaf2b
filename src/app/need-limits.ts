/** Logs and other details fetched for one diagnosis. A cluster in trouble must not get a flood from us. */
export const MAX_NEEDS = 100;
export const MAX_NEEDS_AT_ONCE = 4;
export const OVER_BUDGET = `Only ${MAX_NEEDS} logs and details are read at a time; diagnose one rollout to read its own`;
