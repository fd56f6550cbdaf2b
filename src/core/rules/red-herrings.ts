import { messagePattern } from '../patterns/message-pattern';
import type { RedHerring } from '../patterns/red-herring';
import { API_RED_HERRINGS } from './api/red-herrings';
import { STREAM_RED_HERRINGS } from './stream/red-herrings';

export const RED_HERRINGS: readonly RedHerring[] = [
  ...API_RED_HERRINGS,
  ...STREAM_RED_HERRINGS,
  {
    pattern: messagePattern(/NSS: client certificate not found/),
    note: 'not a certificate fault',
    detail: 'The server offers to take a client certificate, and curl has none. It goes on with the token.',
  },
  {
    pattern: messagePattern(/Neither --kubeconfig nor --master was specified/),
    note: 'normal inside a pod',
    detail: 'client-go says this whenever it uses the pod’s service account.',
  },
];
