import { parseArgs } from 'node:util';
import { newPassword, startCodeServer } from '../harness/editor/code-server';
import { createProfile } from '../harness/editor/profile';
import { describeContext, kubeconfigFiles } from './support/current-context';
import { findEditor } from './support/find-editor';
import { packageInto, runOnHost, runScript } from './support/npm';
import { openDesktop } from './support/open-desktop';
import { atEnd, interrupted } from './support/shutdown';

export async function main(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: { demo: { type: 'boolean' } } });
  if ((await runScript('build')) !== 0) throw new Error('The build failed.');

  const files = values.demo ? [] : kubeconfigFiles();
  const demo = files.length === 0;
  if (demo) await printDemo(values.demo ? 'This is' : 'No kubeconfig was found, so this is');
  else console.log(describeContext(files));

  const editor = await findEditor();
  interrupted.throwIfAborted();
  const profile = createProfile();
  atEnd(() => profile.remove());
  const vsix = await packageInto(profile.folder);
  const env = { WATCHGLASS_OPEN: demo ? 'demo' : 'cluster' };
  if (editor.kind === 'desktop') return openDesktop(editor.cli, profile, vsix, env);

  const password = newPassword();
  const server = await startCodeServer({ command: editor.command, profile, password, vsix, env });
  atEnd(() => server.stop());
  console.log(
    `\nOpen ${server.url}/\nPassword: ${password}\nPress Ctrl-C to end; the editor's profile is then removed.`,
  );
  return server.ended;
}

async function printDemo(opening: string): Promise<void> {
  console.log(`${opening} the demo: a recording of a cluster with broken rollouts. No cluster is contacted.\n`);
  const code = await runOnHost(process.execPath, [
    'dist/cli.js',
    'diagnose',
    '-A',
    '--recording',
    'media/demo.json.gz',
  ]);
  // 1 means that there are findings, which is the point of the demo.
  if (code > 1) throw new Error(`The demo could not be diagnosed (exit code ${code}).`);
}
