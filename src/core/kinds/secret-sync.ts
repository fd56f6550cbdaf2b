// The kinds that write a Secret from another source, and the stores that they read.
import { objectOf } from '../util/json';
import { customResource, refBeside } from './shared/custom-resource';

const EXTERNAL = 'external-secrets.io/v1';

export const SECRET_SYNCS = [
  customResource(
    EXTERNAL,
    'ExternalSecret',
    {
      shortName: 'es',
      spacedTitles: ['REFRESH INTERVAL', 'LAST SYNC'],
      tellingTitles: [['STORE', 'REFRESH INTERVAL']],
    },
    (raw, facts) => {
      const { target, secretStoreRef } = objectOf(raw.spec);
      const store = objectOf(secretStoreRef);
      return {
        uses: refBeside(facts, store.kind ?? 'SecretStore', store.name),
        provides: refBeside(facts, 'Secret', objectOf(target).name ?? facts.ref.name),
      };
    },
  ),
  ...['SecretStore', 'ClusterSecretStore'].map((kind) => customResource(EXTERNAL, kind, { follows: 'ExternalSecret' })),
  customResource('bitnami.com/v1alpha1', 'SealedSecret', {}, (_, facts) => ({
    provides: refBeside(facts, 'Secret', facts.ref.name),
  })),
  ...['VaultStaticSecret', 'VaultDynamicSecret', 'VaultPKISecret'].map((kind, index) =>
    customResource(
      'secrets.hashicorp.com/v1beta1',
      kind,
      index > 0 ? { follows: 'VaultStaticSecret' } : {},
      (raw, facts) => ({
        provides: refBeside(facts, 'Secret', objectOf(objectOf(raw.spec).destination).name),
      }),
    ),
  ),
];
