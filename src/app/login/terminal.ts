import { LoginHost } from '../../cluster/login/host';

/** Lets credential plugins talk to the user, as they do under kubectl. */
export function terminalLogins(): LoginHost {
  return new LoginHost({ hasTerminal: true });
}
