import { CLOSED_HEALTH_PORT } from '../../analysis/calls/wordings';
import { messagePattern } from '../../patterns/message-pattern';
import type { RedHerring } from '../../patterns/red-herring';

export const API_RED_HERRINGS: readonly RedHerring[] = [
  {
    pattern: messagePattern(/TLS handshake error from \S{1,60}: EOF/),
    note: 'a health check, most likely',
    detail: 'Something opened a connection and closed it without a word, as TCP probes and load balancers do.',
  },
  {
    pattern: messagePattern(/is deprecated in v1\.\d{1,2}\+, unavailable in v1\./),
    note: 'still served',
    detail: 'The request succeeded. Move to the newer version before upgrading to the release that is named.',
  },
  {
    pattern: CLOSED_HEALTH_PORT,
    note: 'an outdated check',
    detail: 'This check dials a plain HTTP port that kubeadm switches off. The component’s pod tells its health.',
  },
  {
    pattern: messagePattern(/OpenAPI spec does not exist/),
    note: 'the server is up',
    detail: 'This aggregated server publishes no OpenAPI document. Its API works without one.',
  },
  {
    pattern: messagePattern(/Got empty response for: \S{0,20}metrics\.k8s\.io/),
    note: 'the adapter has no metrics yet',
    detail: 'The metrics adapter answers with an empty list, which some kubectl versions log as an error.',
  },
  {
    pattern: messagePattern(
      /createTransport failed to connect.{1,400}(?:operation was canceled|use of closed network connection)/,
    ),
    note: 'the client hung up',
    detail: 'The client dropped a connection that it no longer needed. The server did not refuse it.',
  },
  {
    pattern: messagePattern(/the object has been modified; please apply your changes/),
    note: 'a conflict that is retried',
    detail: 'Two writers met, and the later one must read again. Controllers do so by themselves.',
  },
];
