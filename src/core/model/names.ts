// Controllers name what they create after themselves, which tells an owner where a text shows only a name.
import type { ObjectRef } from './ref';

/** For an object whose name a text leaves out. No real name has brackets. */
export const UNNAMED = '(unnamed)';

/** For an object whose kind a text leaves out. */
export const ANY_KIND = 'Object';

/** The kind of whatever wrote an output of a text, where no command names it. */
export const LOOSE_OUTPUT = '(output)';

/** Generated suffixes have no vowels, so that they spell no words. Hashes were all digits until 1.7. */
const HASHED = /^(.+)-([bcdfghjklmnpqrstvwxz\d]{6,10})$/;
const GENERATED = /^(.+)-[bcdfghjklmnpqrstvwxz\d]{5}$/;
const NUMBERED = /^(.+)-\d{1,4}$/;

export function ownerByName(ref: ObjectRef, exists: (ref: ObjectRef) => boolean): ObjectRef | undefined {
  const named = (kind: string, pattern: RegExp): ObjectRef[] => {
    const name = pattern.exec(ref.name)?.[1];
    return name ? [{ ...ref, kind, name }] : [];
  };
  if (ref.kind === 'ReplicaSet') return named('Rollout', HASHED).find(exists) ?? named('Deployment', HASHED)[0];
  if (ref.kind !== 'Pod') return undefined;
  const known = [...named('DaemonSet', GENERATED), ...named('Job', GENERATED), ...named('StatefulSet', NUMBERED)];
  // A CronJob's Job ends in the minute of its run.
  return (
    known.find(exists) ??
    named('ReplicaSet', GENERATED).find(
      (set) => exists(set) || (HASHED.test(set.name) && !/-[23]\d{7}$/.test(set.name)),
    )
  );
}

export function hashInName(replicaSet: ObjectRef): string | undefined {
  return HASHED.exec(replicaSet.name)?.[2];
}
