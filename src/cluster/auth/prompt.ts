import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { isValueOf, splitFlag } from '../../core/redact/flags';
import { MASK } from '../../core/redact/known';
import { isSecretSetting } from '../../core/redact/names';
import { maskShapes } from '../../core/redact/shapes';
import type { PluginSpec } from './credential-spec';
import type { HostEnvironment } from './host-environment';

const SHOWN_CHARACTERS = 800;
/** Far more is kept than is shown, so that a secret is whole when it is masked. */
const KEPT_CHARACTERS = 32_000;
/** Pieces that come this close together are masked as one, and a flood is shown no more often. */
const GATHER_MS = 100;
const SHORTEST_SECRET = 6;

/** What a plugin writes to stderr, for the user and without secrets. */
export class Prompt {
  private readonly secrets: string[];
  private said = '';
  private unshown = '';
  private timer?: NodeJS.Timeout;

  constructor(
    spec: PluginSpec,
    private readonly host: HostEnvironment,
    private readonly onChange: (text: string) => void,
  ) {
    this.secrets = secretsGiven(spec);
  }

  add(text: string): void {
    this.said = (this.said + text).slice(-KEPT_CHARACTERS);
    this.unshown = (this.unshown + text).slice(-KEPT_CHARACTERS);
    this.timer ??= setTimeout(() => this.onChange(this.flush()), GATHER_MS);
  }

  /** Passes on to the terminal what it has not had yet, and gives the end of all that was said, as one line. */
  flush(): string {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.host.hasTerminal && this.unshown) process.stderr.write(this.masked(this.unshown));
    this.unshown = '';
    return this.masked(this.said).replace(/\s+/g, ' ').trim().slice(-SHOWN_CHARACTERS);
  }

  private masked(text: string): string {
    const plain = this.secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), stripVTControlCharacters(text));
    return maskShapes(plain);
  }
}

/** A plugin may repeat what it was given, without the name that shows it to be a secret. Longest first. */
function secretsGiven({ args, env }: PluginSpec): string[] {
  const flags = args.map((arg, index): [string, string] => {
    const previous = args[index - 1] ?? '';
    return splitFlag(arg) ?? [isValueOf(previous, arg) ? previous : '', arg];
  });
  const secrets = new Set<string>();
  const keep = (secret: string): string => (secrets.add(secret), MASK);
  maskShapes(args.join(' '), keep);
  for (const [name, value = ''] of [...flags, ...Object.entries({ ...process.env, ...env })]) {
    // Such as PWD and SSH_AUTH_SOCK.
    if (isAbsolute(value) && existsSync(value)) continue;
    if (isSecretSetting(name, value)) keep(value);
    else maskShapes(value, keep);
  }
  return [...secrets].filter(({ length }) => length >= SHORTEST_SECRET).sort((a, b) => b.length - a.length);
}
