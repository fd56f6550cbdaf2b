import { hostEnvironment } from '../../cluster/login/host-environment';

/** Lets credential plugins talk to the user, as they do under kubectl. */
export function logInOnTerminal(): void {
  hostEnvironment.hasTerminal = true;
}
