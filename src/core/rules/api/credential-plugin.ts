import { activeMatches, captured, POD_EFFECTS } from '../../analysis/active-matches';
import { isOfApi } from '../../analysis/calls/peer';
import { PLUGIN_FAILED } from '../../analysis/calls/relayed';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { clientErrors, OWN_ERRORS, type ClientFault } from './client-errors';
import { apiDetection } from './detection';

const NOT_REFRESHED = messagePattern(
  /failed to refresh token|oauth2: cannot fetch token|acquiring a token for authorization header/,
);
const NAME =
  /exec: executable (\S{1,200})|exec: "([^"]{1,200})"|fork\/exec ([^\s:]{1,200})|access token command "(\S{1,200})|spawn(?:Sync)? (\S{1,200})|(gke-gcloud-auth-plugin|kubelogin)/;
const MISSING = /not found|not installed|no such file|ENOENT|exec format error/i;
const OUTDATED = /invalid apiVersion|configured to use API version|plugin api version|"ExecCredential" is registered/;
const PROVIDER = /Auth Provider found for name "(\w{1,20})"|The (\w{1,20}) auth plugin has been removed/;
/** Cloud libraries use these words of their own credentials. */
const NOT_OF_A_PLUGIN = /getting credentials ?: (?!exec|decoding stdout)|error getting credentials - /;

export const credentialPlugin: Rule = {
  cause: 'api.credential-plugin',
  about: {
    when: 'The kubeconfig’s exec plugin or auth provider is missing, fails, or speaks a version that the client does not. It comes before the 401 that follows.',
    notFor: 'Docker’s credential helpers, and an application’s own cloud credentials.',
  },
  explains: [...POD_EFFECTS, 'api.unauthorized', 'api.forbidden'],
  tier: 'own-connection',
  detect: (world) => [
    ...clientErrors(world, OWN_ERRORS.credentialPlugin, ([, plugin = '', why = '']) => ownFault(plugin, why)),
    ...failures(world).map((message): Detection => apiDetection(world, message, tell(message.text))),
  ],
};

function ownFault(plugin: string, why: string): ClientFault {
  const failed = { brief: 'login plugin failed', summary: `The credential plugin ${plugin} gave no credentials.` };
  // What follows an exit code is the plugin's own prose.
  const own = why.startsWith('it exited') ? '' : why;
  if (own.startsWith('it is not installed') || OUTDATED.test(own) || PROVIDER.test(own)) return tell(own, plugin);
  if (own.includes('workspace is not trusted'))
    return {
      brief: 'workspace is not trusted',
      summary: `The credential plugin ${plugin} was not run, because it is in a workspace that is not trusted.`,
      fixes: [{ title: 'Trust the workspace, or install the plugin outside it' }],
    };
  if (own.startsWith('the login was cancelled'))
    return { ...failed, brief: 'login cancelled', fixes: [{ title: 'Reconnect to log in' }] };
  if (own.startsWith('it was not run, because of kuberc'))
    return {
      brief: 'login plugin is not allowed',
      summary: `The credential plugin ${plugin} was not run, because kuberc does not allow it.`,
      fixes: [{ title: `If you trust ${plugin}, allow it in kuberc’s credential plugin policy` }],
    };
  if (plugin === 'oidc')
    return {
      brief: 'login has expired',
      summary: 'The kubeconfig has no current oidc id-token. Renewing it here could log kubectl out.',
      fixes: [{ title: 'Run any kubectl command on this context to renew it, or log in again' }],
    };
  if (own.includes('needs a terminal'))
    return { ...failed, fixes: [{ title: 'Log in from a terminal, and set interactiveMode to IfAvailable' }] };
  return { ...failed, fixes: [{ title: `Run ${plugin} in a terminal: it may want you to log in` }] };
}

function failures(world: World): Message[] {
  return [
    ...activeMatches(world, PLUGIN_FAILED).filter(({ message }) => !NOT_OF_A_PLUGIN.test(message.text)),
    ...activeMatches(world, NOT_REFRESHED).filter(({ message }) => isOfApi(world, message)),
  ].map(({ message }) => message);
}

function tell(text: string, name = captured(NAME, text)): ClientFault {
  const plugin = name ? `The credential plugin ${name}` : 'The kubeconfig’s credential plugin';
  const provider = captured(PROVIDER, text);
  if (provider)
    return {
      brief: `no ${provider} auth provider`,
      summary: `The kubeconfig uses the ${provider} auth provider, which this client does not have.`,
      fixes: [{ title: 'Fetch a kubeconfig that uses an exec plugin, such as gke-gcloud-auth-plugin or kubelogin' }],
    };
  if (OUTDATED.test(text)) {
    const version = captured(/(client\.authentication\.k8s\.io\/\w{1,20})/, text);
    return {
      brief: 'login plugin is outdated',
      summary: `The kubeconfig, its credential plugin and the client disagree on the plugin’s API version${version ? ` (${version})` : ''}.`,
      fixes: [
        {
          title: 'Update the plugin, and have it write the kubeconfig again',
          detail: 'Clients dropped v1alpha1 in 1.24.',
        },
      ],
    };
  }
  if (MISSING.test(text))
    return {
      brief: 'login plugin is missing',
      summary: `${plugin} is not installed, or not on this program’s PATH.`,
      fixes: [{ title: `Install ${name ?? 'the plugin'}, or give its full path in the kubeconfig` }],
    };
  return {
    brief: 'login plugin failed',
    summary: `${plugin} gave no credentials.`,
    fixes: [{ title: `Run ${name ?? 'the plugin'} in a terminal: it may want you to log in again` }],
  };
}
