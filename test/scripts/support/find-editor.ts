import { cachedCodeServer } from '../../harness/editor/code-server';
import { downloadDesktop, hasDisplay, installedDesktopCli } from '../../harness/editor/desktop';
import { findOnPath } from '../../harness/lab/system/paths';
import { messageOf } from '../../harness/lab/system/run';

export type FoundEditor = { kind: 'desktop'; cli: string } | { kind: 'code-server'; command: string[] };

function requireDisplay(): void {
  if (!hasDisplay()) throw new Error('there is no display to show it on.');
}

const sources: [string, () => FoundEditor | Promise<FoundEditor>][] = [
  [
    'Desktop VS Code',
    () => {
      const cli = installedDesktopCli();
      if (!cli) throw new Error('`code` is not on PATH.');
      requireDisplay();
      return { kind: 'desktop', cli };
    },
  ],
  [
    'code-server',
    async () => {
      const installed = findOnPath('code-server');
      return { kind: 'code-server', command: installed ? [installed] : await cachedCodeServer() };
    },
  ],
  [
    'A download of VS Code',
    async () => {
      requireDisplay();
      return { kind: 'desktop', cli: (await downloadDesktop()).cli };
    },
  ],
];

/** The first editor that can be had. If none can, the error says why not for each. */
export async function findEditor(): Promise<FoundEditor> {
  const reasons = [];
  for (const [name, find] of sources) {
    try {
      return await find();
    } catch (error) {
      reasons.push(`  ${name}: ${messageOf(error)}`);
    }
  }
  const advice = [
    'Put `code`, `code-server` or `micromamba` on PATH, and run this again.',
    'Or build a .vsix for any VS Code: npm run package -- --out watchglass.vsix',
    'Or diagnose in the terminal: node dist/cli.js diagnose -A',
  ];
  throw new Error(['No editor can be had here.', ...reasons, ...advice].join('\n'));
}
