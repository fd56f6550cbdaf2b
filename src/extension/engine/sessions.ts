import * as vscode from 'vscode';
import { Session, type ClusterChoice, type SessionEvent } from './session';

const FIRST_KEY = 'clusterChoice';
const OTHERS_KEY = 'otherClusterChoices';

/** The contexts that are open, in the sidebar's order. There is always a first, which a recording takes the place of. */
export class Sessions implements vscode.Disposable {
  private readonly events = new vscode.EventEmitter<[SessionEvent, Session]>();
  private readonly changes = new vscode.EventEmitter<void>();
  /** One was added or removed. */
  readonly onDidChange = this.changes.event;
  readonly log = vscode.window.createOutputChannel('Watchglass', { log: true });

  first: Session;
  private others: Session[];
  private lastSlot = 0;
  private lastId = 0;
  private readonly uses: ((session: Session) => boolean)[] = [];

  constructor(private readonly context: vscode.ExtensionContext) {
    const { workspaceState } = context;
    this.first = this.create(workspaceState.get<ClusterChoice>(FIRST_KEY) ?? { namespaces: [] });
    this.others = (workspaceState.get<ClusterChoice[]>(OTHERS_KEY) ?? []).map((choice) => this.create(choice));
  }

  get all(): Session[] {
    return [this.first, ...this.others];
  }

  onEvent(listener: (event: SessionEvent, session: Session) => unknown): vscode.Disposable {
    return this.events.event((fired) => listener(...fired));
  }

  /** A feature says which sessions it has on screen. */
  usedWhile(isUsing: (session: Session) => boolean): void {
    this.uses.push(isUsing);
  }

  isUsed(session: Session): boolean {
    return session.isBusy || this.uses.some((isUsing) => isUsing(session));
  }

  async add(context: string): Promise<void> {
    const session = this.create({ context, namespaces: [] });
    this.others.push(session);
    this.changes.fire();
    await Promise.all([session.reopen(), this.remember()]);
  }

  async close(session: Session): Promise<void> {
    const [first, ...others] = this.all.filter((each) => each !== session);
    session.close({ isByUser: true });
    if (!first) return;
    void session.dispose();
    this.first = first;
    this.others = others;
    this.changes.fire();
    await this.remember();
  }

  dispose(): void {
    for (const each of [...this.all, this.events, this.changes, this.log]) void each.dispose();
  }

  private create(choice: ClusterChoice): Session {
    const session: Session = new Session(++this.lastSlot, choice, {
      workerFile: this.context.asAbsolutePath('dist/worker.js'),
      log: this.log,
      emit: (event) => this.events.fire([event, session]),
      newId: () => ++this.lastId,
      remember: () => this.remember(),
    });
    return session;
  }

  private async remember(): Promise<void> {
    const [first, ...others] = this.all.map(({ choice }) => choice);
    await this.context.workspaceState.update(FIRST_KEY, first);
    await this.context.workspaceState.update(OTHERS_KEY, others);
  }
}
