import type { OutgoingHttpHeaders } from 'node:http';
import type { LoginWait } from '../../core/model/login';
import { secureContextOf, Transport, type KeyPair } from '../http/transport';
import { accountIn, basicAuthorization } from '../http/urls';
import type { Issued, Refusal } from './credential-spec';
import type { ResolvedContext } from './kubeconfig';
import type { User } from './user';

/** Token and certificate files rotate, so they are read again after this long, and after a 401. */
const FILES_REUSED_MS = 10_000;

/** What one request logs in with. */
export interface Login {
  headers: OutgoingHttpHeaders;
  /** The same object for as long as its connections may be reused. */
  transport: Transport;
  issued?: Issued;
}

interface Stored {
  token?: string;
  keyPair?: KeyPair;
}

/** The current login of one context. */
export class Credentials {
  private stored?: Stored;
  private storedAt = -Infinity;
  private transport?: Transport;
  private acceptedRun?: number;

  constructor(private endpoint: ResolvedContext) {}

  /** The plugin that requests are waiting for, if it is taking its time. */
  get wait(): LoginWait | undefined {
    const { user, host } = this.endpoint;
    return user.spec && host.issuer.waitOf(user.spec);
  }

  /** Another login for the same cluster. What is open stays open. */
  replace(endpoint: ResolvedContext): void {
    this.endpoint = endpoint;
    this.stored = undefined;
  }

  async get(signal?: AbortSignal, refusal?: Refusal): Promise<Login> {
    const { user, cluster, host } = this.endpoint;
    const stored = this.read(user);
    const issued = user.spec && (await unlessAborted(host.issuer.issue(user.spec, refusal), signal));
    const { cert, key } = issued?.cert ? issued : (stored.keyPair ?? {});
    const last = this.transport;
    const isCurrent = last?.cluster === cluster && last.keyPair?.cert === cert && last.keyPair?.key === key;
    const transport = isCurrent ? last : new Transport(cluster, host.files, cert && key ? { cert, key } : undefined);
    this.transport = transport;
    const token = issued?.token ?? stored.token;
    if (token && /[^\t -~]/.test(token))
      throw new Error('the token has a line break or another character that cannot be sent');
    const account = user.account ?? accountIn(cluster.server);
    const authorization = token ? `Bearer ${token}` : account && basicAuthorization(account);
    return { headers: { ...user.impersonation, ...(authorization && { authorization }) }, transport, issued };
  }

  noteAccepted({ issued }: Login): void {
    this.acceptedRun = issued?.run;
  }

  /** After a 401. Gives another login to try, if there is one. All who were refused together share one renewal. */
  async renew(refused: Login, signal?: AbortSignal): Promise<Login | undefined> {
    this.storedAt = -Infinity;
    const { issued } = refused;
    const next = await this.get(signal, issued && { run: issued.run, hadWorked: issued.run === this.acceptedRun });
    const isSame = next.transport === refused.transport && next.headers.authorization === refused.headers.authorization;
    return isSame ? undefined : next;
  }

  private read(user: User): Stored {
    if (this.stored && performance.now() - this.storedAt < FILES_REUSED_MS) return this.stored;
    this.storedAt = performance.now();
    try {
      const { files } = this.endpoint.host;
      const { certificate, tokenFile, token } = user;
      const keyPair = certificate && {
        cert: files.readMaterial(certificate.cert),
        key: files.readMaterial(certificate.key),
      };
      if (keyPair && JSON.stringify(keyPair) !== JSON.stringify(this.stored?.keyPair)) secureContextOf(keyPair);
      this.stored ??= token ? { token, keyPair } : undefined;
      const fromFile = tokenFile && files.readMaterial({ file: tokenFile }).trim();
      if (fromFile === '') throw new Error(`the token file ${tokenFile} is empty`);
      return (this.stored = { keyPair, token: fromFile ?? token });
    } catch (error) {
      // A file that is being replaced is absent or empty for a moment, and a new certificate may lack its key.
      if (this.stored) return this.stored;
      throw error;
    }
  }
}

/** The plugin goes on, for whoever else waits for it. */
function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const cancel = (): void => reject(new Error('cancelled'));
    if (signal.aborted) cancel();
    signal.addEventListener('abort', cancel);
    void promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', cancel));
  });
}
