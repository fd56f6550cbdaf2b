// Reads flags as kubectl does: anywhere on the line, with `-n=shop` and `--switch=false`.
import { parseArgs } from 'node:util';
import { InputError } from '../core/model/input-error';
import { wrongUsage } from './usage';

interface Option {
  type: 'string' | 'boolean';
  short?: string;
  multiple?: boolean;
  /** An empty value, as from a script's unset variable, is the same as no flag. */
  mayBeEmpty?: boolean;
}

const TEXT = { type: 'string' } as const;
const TEXT_OR_EMPTY = { type: 'string', mayBeEmpty: true } as const;
const SWITCH = { type: 'boolean' } as const;

const OPTIONS = {
  namespace: { ...TEXT_OR_EMPTY, short: 'n' },
  'all-namespaces': { ...SWITCH, short: 'A' },
  recording: TEXT,
  save: TEXT,
  since: TEXT,
  duration: TEXT,
  compare: TEXT,
  filename: { ...TEXT_OR_EMPTY, short: 'f', multiple: true },
  recursive: { ...SWITCH, short: 'R' },
  kustomize: { ...TEXT_OR_EMPTY, short: 'k' },
  selector: { ...TEXT_OR_EMPTY, short: 'l' },
  'fail-fast': SWITCH,
  'fail-after': TEXT,
  timeout: TEXT,
  watch: { ...SWITCH, short: 'w' },
  revision: TEXT,
  from: TEXT,
  image: TEXT,
  yes: SWITCH,
  kubeconfig: TEXT_OR_EMPTY,
  context: TEXT_OR_EMPTY,
  cluster: TEXT_OR_EMPTY,
  user: TEXT_OR_EMPTY,
  server: { ...TEXT_OR_EMPTY, short: 's' },
  'certificate-authority': TEXT_OR_EMPTY,
  'insecure-skip-tls-verify': SWITCH,
  'tls-server-name': TEXT_OR_EMPTY,
  token: TEXT_OR_EMPTY,
  'client-certificate': TEXT_OR_EMPTY,
  'client-key': TEXT_OR_EMPTY,
  as: TEXT_OR_EMPTY,
  'as-uid': TEXT_OR_EMPTY,
  'as-group': { ...TEXT_OR_EMPTY, multiple: true },
  'request-timeout': TEXT_OR_EMPTY,
  'cache-dir': TEXT_OR_EMPTY,
  'disable-compression': SWITCH,
  v: { ...TEXT, short: 'v' },
  json: SWITCH,
  markdown: SWITCH,
  help: { ...SWITCH, short: 'h' },
  version: SWITCH,
} as const satisfies Record<string, Option>;

export type Flag = keyof typeof OPTIONS;
export type Values = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];

export function parseFlags(args: string[]): { values: Values; positionals: string[] } {
  const options = new Map<string, Option>(Object.entries(OPTIONS));
  // Node's parser would take -w=false for a group of short flags.
  const spelledOut = args.map((arg) =>
    arg.replace(/^-(\w)=/, (whole, letter) => {
      const [name] = [...options].find(([, { short }]) => short === letter) ?? [];
      return name ? `--${name}=` : whole;
    }),
  );
  const { tokens, positionals } = parseArgs({ args: spelledOut, options: OPTIONS, strict: false, tokens: true });
  const values: Record<string, string | boolean | string[]> = {};
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value, inlineValue } = token;
    const option = options.get(name);
    if (!option) throw wrongUsage(`Unknown option '${rawName}'`);
    const earlier = values[name];
    if (option.type === 'boolean') values[name] = parseSwitch(name, value);
    // An unquoted variable that is unset leaves the next flag in its place, and that may be --token=….
    else if (value === undefined || (!inlineValue && value.startsWith('--')) || (!value && !option.mayBeEmpty))
      throw new InputError(`--${name} needs a value`);
    else if (option.multiple) values[name] = [...(Array.isArray(earlier) ? earlier : []), ...(value ? [value] : [])];
    else if (value) values[name] = value;
    else delete values[name];
  }
  return { values, positionals };
}

function parseSwitch(name: string, value = 'true'): boolean {
  if (/^(?:t|true|1)$/i.test(value)) return true;
  if (/^(?:f|false|0)$/i.test(value)) return false;
  throw new InputError(`--${name} takes true or false, not "${value}"`);
}

/** An error quotes the word at fault, and after a slip in quoting that holds the token. */
export function withoutToken(text: string, args: readonly string[]): string {
  const tokens = [...args.join(' ').matchAll(/--token[= ]+(?:Bearer +)?(\S{4,})/g)];
  return tokens.reduce((masked, [, token = '']) => masked.replaceAll(token, '[redacted]'), text);
}
