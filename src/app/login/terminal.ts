import { LoginHost } from '../../cluster/auth/host';

/** Lets credential plugins talk to the user, as they do under kubectl. */
export function terminalLogins(): LoginHost {
  return new LoginHost({ hasTerminal: true });
}
