import { expect, test } from 'vitest';
import { parseInvocation } from '../../../src/cli/arguments';
import { callingShell, styleFor } from '../../../src/cli/style';
import { COMMANDS, programName, usage } from '../../../src/cli/usage';

test.each(COMMANDS)('each example and option in the help of %s is accepted', (command) => {
  expect(parseInvocation([...command.split(' '), '--help'])).toEqual({ command: 'help', topic: command });
  const help = usage(command, 'watchglass');
  const examples = [...help.split('Examples:')[1].matchAll(/watchglass (.*)/g)].map(([, line]) => line.split(' '));
  expect(new Set(examples.map((args) => parseInvocation(args).command))).toEqual(new Set([command]));
  const target = ({ 'rollout status': ['deploy'], trace: ['svc/db', '--from', 'deploy/web'] } as any)[command] ?? [];
  for (const [, flag, kind] of help.matchAll(/^ {2}(?:-\w, | {4})(--\S+)(?: ([A-Z]+))?/gm)) {
    const value = { TIME: '5s', N: '1', KIND: 'pod/web' }[kind] ?? (kind ? 'x' : []);
    const operands = /^--(?:filename|kustomize)$/.test(flag) ? [] : target;
    expect(parseInvocation([command.split(' '), operands, flag, value].flat()).command).toBe(command);
  }
});

test.each([
  ['/usr/local/bin/kubectl-watchglass', 'kubectl watchglass'],
  ['/opt/kubectl-watchglass/dist/cli.js', 'watchglass'],
])('%s calls itself %s', (script, name) => expect(programName(script)).toBe(name));

test.each([
  [true, {}, true],
  [true, { NO_COLOR: '' }, true],
  [true, { NO_COLOR: '1' }, false],
  [true, { TERM: 'dumb' }, false],
  [false, {}, false],
])('terminal %s with %o has colour: %s', (isTTY, env, hasColour) => {
  expect(styleFor({ isTTY }, env).paint('x', 'error') !== 'x').toBe(hasColour);
});

const SYSTEM_MODULES = String.raw`C:\Program Files\WindowsPowerShell\Modules;C:\Windows\system32\WindowsPowerShell\v1.0\Modules`;

test.each([
  ['darwin', { SHELL: '/opt/homebrew/bin/fish' }, 'fish'],
  ['linux', {}, 'posix'],
  ['win32', { SHELL: '/usr/bin/bash', PSModulePath: SYSTEM_MODULES }, 'posix'],
  ['win32', { PSModulePath: SYSTEM_MODULES }, 'cmd'],
  [
    'win32',
    { PSModulePath: String.raw`C:\Users\a\Documents\WindowsPowerShell\Modules;${SYSTEM_MODULES}` },
    'powershell',
  ],
  ['win32', { PSModulePath: String.raw`C:\Users\a\Documents\PowerShell\Modules;${SYSTEM_MODULES}` }, 'pwsh'],
] as const)('on %s with %o, commands are quoted for %s', (platform, env, shell) => {
  expect(callingShell(env, platform)).toBe(shell);
});
