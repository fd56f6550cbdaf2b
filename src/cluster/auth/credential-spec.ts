/** All that decides which credential comes back, as plain data. Equal orders share one. */
export type CredentialSpec = PluginSpec | ProviderSpec;

export interface PluginSpec {
  type: 'plugin';
  /** A name on PATH, or an absolute path. */
  program: string;
  args: string[];
  env: Record<string, string>;
  apiVersion: string;
  interactiveMode: 'Never' | 'IfAvailable' | 'Always';
  installHint?: string;
  /** With `provideClusterInfo`. */
  cluster?: object;
}

export interface ProviderSpec {
  type: 'provider';
  program: string;
  idToken?: string;
}

export interface Credential {
  token?: string;
  cert?: string;
  key?: string;
  expiresAt?: number;
}

/** A credential, with the number of the run that gave it. */
export type Issued = Credential & { run: number };

/** The server answered 401 to the credential of this run. */
export interface Refusal {
  run: number;
  /** It had been accepted before, so it has expired and was not wrong from the start. */
  hadWorked: boolean;
}
