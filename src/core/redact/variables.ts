// Variables that a text prints, whose values may be or hold secrets.
import { MASK } from './known';
import { isSecretSetting } from './names';

export type Variable = [name: string, value: string];

const MAX_VARIABLES = 1000;
const PRINTED =
  /^\s{0,20}(?:\+ |export |declare -x ){0,2}(?=[A-Z\d_]{0,60}(?:PASS|PW|SECRET|TOKEN|KEY|URL|URI|DSN))([A-Z][A-Z\d_]{1,79})(?:=|: +)(["']?)([^\s<"']\S{0,2000}?)\2\s*$/;
const YAML_NAME = /^\s{0,40}- name: ["']?([\w.-]{1,200})/;
const YAML_VALUE = /^\s{0,40}value: (["']?)(.{1,2000}?)\1\s*$/;
/** How every line that matches one of the three above starts. One test turns most lines of a log away. */
const OPENING = /^\s*(?:[+-] |export |declare |value: |[A-Z\d_]+[=:])/;

/** From a line of `env`, of a shell's trace or of a description. */
export function printedVariable(line: string): Variable | undefined {
  const match = PRINTED.exec(line);
  return match ? [match[1] ?? '', match[3] ?? ''] : undefined;
}

const NAME_ALONE = /(?:\bname"?: ["']?([\w.-]{1,200})["']?,?|\["([\w.-]{1,200})"(?::[\w:"\\]{1,100})?\]=>)\s*$/;
const VALUE_ALONE = /(\bvalue"?: |string\(\d+\) )(["']?)(.{1,2000}?)(\2,?\s*)$/;

const YAML_KEY = /^\s{0,100}(?:- )?([\w.-]{1,80}):(?: [|>]-?)?$/;
const LONE_WORD = /^ {1,100}[^\s:]{4,}$/;

/** YAML, indented JSON and PHP's `var_dump` give a value on the line after its name. */
export function maskValueLines(lines: readonly string[]): string[] {
  return lines.map((line, index) => {
    const [, folded] = (LONE_WORD.test(line) && YAML_KEY.exec(lines[index - 1] ?? '')) || [];
    if (folded && isSecretSetting(folded, line.trim())) return line.replace(/\S+/, MASK);
    const [, field, key] = (/value|string\(/.test(line) && NAME_ALONE.exec(lines[index - 1] ?? '')) || [];
    const name = field ?? key;
    if (!name) return line;
    return line.replace(VALUE_ALONE, (whole, label: string, quote: string, value: string, end: string) =>
      isSecretSetting(name, value) ? label + quote + MASK + end : whole,
    );
  });
}

/** Collects them from the lines of a text that belong to no object, such as a fragment of a manifest. */
export class VariableFinder {
  private readonly found = new Set<string>();
  private name?: string;

  get variables(): Variable[] {
    return [...this.found].map((json) => JSON.parse(json) as Variable);
  }

  push(line: string): void {
    // Most lines of a log start with a date or a brace, and this runs on every one.
    const first = line.charCodeAt(0);
    if ((first >= 0x30 && first <= 0x39) || first === 0x7b || first === 0x5b) return;
    if (!OPENING.test(line)) {
      this.name = undefined;
      return;
    }
    const value = this.name && YAML_VALUE.exec(line)?.[2];
    const variable = value ? [this.name, value] : printedVariable(line);
    this.name = YAML_NAME.exec(line)?.[1];
    // As JSON, since a slice would keep its whole chunk alive.
    if (variable && this.found.size < MAX_VARIABLES) this.found.add(JSON.stringify(variable));
  }
}
