import * as vscode from 'vscode';
import { messageOf } from '../../core/model/input-error';
import { isReadOnly } from '../../core/model/read-only';
import { ownFrameIn } from '../../core/model/stack-frame';
import type { FindingView } from '../../protocol/finding';
import { toCopy, type FixView } from '../../protocol/fix';
import type { Drawing, FromWebview, Surroundings, ToWebview } from '../../protocol/panel';
import { OPEN_CAUSE } from '../cause-link';
import { reportingErrors } from '../engine/commands';
import type { Session } from '../engine/session';
import { readOnlyPatterns, userShell } from '../fixes/settings';
import type { Shown } from '../share/shown';
import { trackFocusOf } from './focus-handover';
import { panelHtml } from './html';

/** Without a column, a panel stays where it is or opens in the active one. */
export type Placement = Pick<vscode.TextDocumentShowOptions, 'viewColumn' | 'preserveFocus'>;

interface FrameHandlers {
  onMessage(message: FromWebview): unknown;
  onClose(): void;
  /** For the sharing commands. */
  shown(): Shown | undefined;
  /** Absent for a text. */
  session(): Session | undefined;
  sources?(): Surroundings['sources'];
  /** Plain data, for `restoreWith`. */
  kept(): unknown;
}

/** One webview panel, opened on demand, that keeps showing the last content it was given. */
export class Frame implements vscode.Disposable {
  private static readonly opened = new Set<Frame>();
  content?: ToWebview;
  private panel?: vscode.WebviewPanel;

  constructor(
    private readonly viewType: string,
    private readonly extensionUri: vscode.Uri,
    private readonly handlers: FrameHandlers,
    private readonly options: vscode.WebviewPanelOptions = {},
  ) {}

  /** The active panel, or else one that can be seen. */
  static inSight(): Frame | undefined {
    const frames = [...Frame.opened];
    return frames.find(({ panel }) => panel?.active) ?? frames.find(({ panel }) => panel?.visible);
  }

  get shown(): Shown | undefined {
    return this.handlers.shown();
  }

  /** This makes a frame a command's argument, as a tree node is. */
  get sessionId(): number | undefined {
    return this.handlers.session()?.id;
  }

  get column(): vscode.ViewColumn | undefined {
    return this.panel?.viewColumn;
  }

  get isOpen(): boolean {
    return this.panel !== undefined;
  }

  open(title: string, { viewColumn, preserveFocus = false }: Placement = {}): void {
    this.content = undefined;
    const isNew = !this.panel;
    this.panel ??= this.adopt(
      vscode.window.createWebviewPanel(
        this.viewType,
        '',
        { viewColumn: viewColumn ?? vscode.ViewColumn.Active, preserveFocus },
        { enableFindWidget: true, ...this.options },
      ),
    );
    this.panel.title = title;
    if (!isNew) this.panel.reveal(viewColumn ?? this.panel.viewColumn, preserveFocus);
  }

  reveal(preserveFocus: boolean): void {
    this.panel?.reveal(undefined, preserveFocus);
  }

  /** VS Code brings a tab back when it is first looked at after a reload. What `restore` throws is shown in it. */
  restoreWith<Kept>(restore: (kept: Kept) => Promise<void>): vscode.Disposable {
    return vscode.window.registerWebviewPanelSerializer(this.viewType, {
      deserializeWebviewPanel: async (panel, kept: Kept | undefined) => {
        // One that the user has opened since may hold a running probe or a preview.
        if (this.panel) {
          panel.dispose();
          this.panel.reveal();
          return;
        }
        this.panel = this.adopt(panel);
        try {
          if (!kept) throw new Error('This is from before the window was reloaded. Open it again from the sidebar.');
          await restore(kept);
        } catch (error) {
          if (this.panel === panel && !this.content) this.draw({ type: 'notice', text: messageOf(error) });
        }
      },
    });
  }

  draw(content: ToWebview): void {
    this.content = this.panel && content;
    const surroundings: Surroundings = {
      shell: userShell(),
      hasFolder: !!vscode.workspace.workspaceFolders?.length,
      isReadOnly: content.type === 'diagnosis' && isReadOnly(content.view.source, readOnlyPatterns()),
      sources: this.handlers.sources?.(),
    };
    void this.panel?.webview.postMessage({ content, surroundings, kept: this.handlers.kept() } satisfies Drawing);
  }

  redraw(): void {
    if (this.content) this.draw(this.content);
  }

  confirmCopy(): void {
    void this.panel?.webview.postMessage({ type: 'copied' });
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private adopt(panel: vscode.WebviewPanel): vscode.WebviewPanel {
    const dist = vscode.Uri.joinPath(this.extensionUri, 'dist');
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, 'media/icon.png');
    // A restored panel may have the folder of an earlier version.
    panel.webview.options = { enableScripts: true, localResourceRoots: [dist] };
    panel.webview.html = panelHtml(panel.webview, dist);
    panel.webview.onDidReceiveMessage((message: FromWebview) => reportingErrors(() => this.onMessage(message)));
    trackFocusOf(panel);
    Frame.opened.add(this);
    panel.onDidDispose(() => {
      Frame.opened.delete(this);
      this.panel = this.content = undefined;
      this.handlers.onClose();
    });
    return panel;
  }

  private onMessage(message: FromWebview): unknown {
    switch (message.type) {
      // A hidden webview is destroyed, so this comes again each time it is shown.
      case 'ready':
        return this.redraw();
      case 'copyFix':
      case 'previewFix': {
        const fix = this.content && fixesIn(this.content).find(({ id }) => id === message.id);
        if (message.type === 'copyFix') return fix && vscode.env.clipboard.writeText(toCopy(fix, userShell()));
        return fix?.canApply && vscode.commands.executeCommand('watchglass._previewFix', fix.id, this);
      }
      case 'openCause': {
        const cause = findingsIn(this.content).find(({ id }) => id === message.id)?.cause;
        return cause && vscode.commands.executeCommand(OPEN_CAUSE, cause);
      }
      case 'openFrame': {
        const evidence = findingsIn(this.content).flatMap((finding) => finding.evidence);
        const frame = ownFrameIn(evidence.find(({ id }) => id === message.id)?.text ?? '');
        return frame && vscode.commands.executeCommand('watchglass._openFrame', frame);
      }
      case 'copyAsMarkdown':
      case 'saveRecording':
        return vscode.commands.executeCommand(`watchglass.${message.type}`, this);
      case 'probe':
        return vscode.commands.executeCommand(PROBE_COMMANDS[message.kind] ?? PROBE_COMMANDS.usual, this);
      default:
        return this.handlers.onMessage(message);
    }
  }
}

const PROBE_COMMANDS = {
  usual: 'watchglass.probeStreams',
  long: 'watchglass.probeStreamsLong',
  compare: 'watchglass.compareRoutes',
};

function findingsIn(content: ToWebview | undefined): FindingView[] {
  return content && content.type !== 'notice' && content.type !== 'timing' ? content.view.chains.flat() : [];
}

export function fixesIn(content: ToWebview): FixView[] {
  if (content.type === 'notice') return [];
  const { type, view } = content;
  if (type === 'trace') return view.fixes;
  if (type === 'text') return view.chains.flat().flatMap(({ fixes }) => fixes);
  const routes = type === 'timing' ? view.routes : [view.streams?.timing ?? []].flat();
  const ofStreams = routes.flatMap(({ groups }) => groups).flatMap(({ verdict }) => verdict?.fixes ?? []);
  return type === 'timing' ? ofStreams : [...view.fixes, ...view.chainFixes.flat(), ...ofStreams];
}
