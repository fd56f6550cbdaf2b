// kubectl's connection flags, for every command that contacts a cluster.
import type { DiagnoseRequest } from '../app/diagnose';
import { parseDuration } from '../app/values';
import { InputError } from '../core/model/input-error';
import { oneLine } from '../core/util/format';
import type { Flag, Values } from './flags';

/** The level from which kubectl logs its requests. */
const REQUESTS_LEVEL = 6;

export const CONNECTION_FLAGS: Flag[] = [
  'cluster',
  'user',
  'server',
  'certificate-authority',
  'insecure-skip-tls-verify',
  'tls-server-name',
  'token',
  'client-certificate',
  'client-key',
  'as',
  'as-uid',
  'as-group',
  'request-timeout',
  'v',
  // These change no result, and have no effect.
  'cache-dir',
  'disable-compression',
];

/** To be spread into the request of any command. */
export type Connection = Pick<DiagnoseRequest, 'kubeconfig' | 'context' | 'overrides'>;

export function connectionOf(values: Values): Connection {
  const { kubeconfig, context, v: level = '0', 'request-timeout': timeout = '0' } = values;
  if (!/^\d+$/.test(level)) throw new InputError(`-v takes a number, not "${level}"`);
  return {
    kubeconfig,
    context,
    overrides: {
      context: { cluster: values.cluster, user: values.user },
      cluster: {
        server: values.server,
        'certificate-authority': values['certificate-authority'],
        'insecure-skip-tls-verify': values['insecure-skip-tls-verify'],
        'tls-server-name': values['tls-server-name'],
      },
      user: {
        token: values.token,
        'client-certificate': values['client-certificate'],
        'client-key': values['client-key'],
        as: values.as,
        'as-uid': values['as-uid'],
        'as-groups': values['as-group'],
      },
      requests: {
        // Here kubectl takes a bare number, as seconds.
        answerWithinMs: parseDuration('--request-timeout', timeout.replace(/^\d+$/, '$&s')) || undefined,
        log: Number(level) >= REQUESTS_LEVEL ? (line) => console.error(oneLine(line)) : undefined,
      },
    },
  };
}
