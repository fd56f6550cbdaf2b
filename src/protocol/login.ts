import type { EditorSettings, LoginWait } from '../core/model/login';

/** In a thread's data, as `login`. The port leads to the host. */
export interface LoginSetup<Port> {
  editor: EditorSettings;
  port: Port;
}

/** To every thread that logs in. */
export type SettingsChange = { type: 'settings'; editor: EditorSettings };

/** A thread will ask for credentials on this port, which the host passes on to the login worker. */
export type Borrowing<Port> = { type: 'borrow'; port: Port };

/** To the login worker. */
export type LoginCommand<Port> = SettingsChange | Borrowing<Port> | { type: 'cancel'; id: number };

/** From the login worker. */
export type LoginEvent = { type: 'wait'; wait: LoginWait } | { type: 'done'; id: number };
