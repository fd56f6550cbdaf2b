// Add-ons whose controllers the lab lacks. Their kinds are real CRDs, and each status is a stand-in.
import { installKinds } from '../../custom-kinds';
import { waitFor } from '../../lab/wait';
import type { Stage } from './stage';

/** Installs the object's kind and creates the object. Gives the metadata of what it would own. */
export async function standIn(stage: Stage, type: string, name: string, fields: object, metadata: object = {}) {
  const [group, version, kind] = type.split('/');
  const apiVersion = `${group}/${version}`;
  // Another scenario may be installing the same kind.
  await waitFor(`${kind} to be served`, async () => {
    await installKinds(stage.lab, { group, kind, versions: [version] });
    await stage.apply({ apiVersion, kind, metadata: { name, ...metadata }, ...fields });
    return true;
  });
  const { uid } = (await stage.get(`${kind}.${group}`, name)).metadata;
  return { ownerReferences: [{ apiVersion, kind, name, uid, controller: true }] };
}

export const unmet = (type: string, reason: string, message: string) => ({
  conditions: [
    { type, status: 'False', reason, message, lastTransitionTime: new Date(Date.now() - 900_000).toISOString() },
  ],
});
