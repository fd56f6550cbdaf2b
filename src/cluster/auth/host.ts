import type { EditorSettings } from '../../core/model/login';
import { CredentialCache, type IssuerTuning } from './credential-cache';
import { LoginFiles } from './files';
import type { HostEnvironment } from './host-environment';

/** What the logins of one thread share. Its entry point makes one, and passes it on. */
export class LoginHost implements HostEnvironment {
  editor?: EditorSettings;
  readonly hasTerminal?: boolean;
  readonly files = new LoginFiles();
  readonly issuer: CredentialCache;

  constructor({ hasTerminal, tuning }: { hasTerminal?: boolean; tuning?: IssuerTuning } = {}) {
    this.hasTerminal = hasTerminal;
    this.issuer = new CredentialCache(this, tuning);
  }
}
