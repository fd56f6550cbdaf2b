import { surroundings } from '../../cluster/login/surroundings';

/** Lets credential plugins talk to the user, as they do under kubectl. */
export function logInOnTerminal(): void {
  surroundings.hasTerminal = true;
}
