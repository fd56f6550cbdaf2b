import { deployment, HTTP_PROBE, SERVE } from '../manifests';

/** Must reach no output, although the program logs it. */
export const PASSWORD = 'tangerine-Vault-4417';

const run = `echo "INFO connecting to the database as checkout/$DB_PASSWORD"
case $POOL_SIZE in *[!0-9]*) echo "FATAL config: cannot parse \\"$POOL_SIZE\\" as an integer"; echo "INFO shutting down"; exit 1;; esac
${SERVE}`;

export const checkout = (poolSize: string) =>
  deployment('checkout', {
    replicas: 2,
    run,
    env: { POOL_SIZE: poolSize, DB_PASSWORD: PASSWORD },
    container: { readinessProbe: HTTP_PROBE },
  });
