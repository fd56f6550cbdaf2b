import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { parse, YAMLError } from 'yaml';
import { messageOf } from '../../harness/lab/system/run';

/** The kubeconfig files that exist, by kubectl's rule: those in KUBECONFIG if it is set, else ~/.kube/config. */
export function kubeconfigFiles(): string[] {
  const listed = process.env.KUBECONFIG ? process.env.KUBECONFIG.split(delimiter) : [join(homedir(), '.kube/config')];
  return listed.filter((file) => existsSync(file));
}

/** Says which context these files select. As with kubectl, the first file that names one decides. */
export function describeContext(files: string[]): string {
  for (const file of files) {
    try {
      const context: unknown = parse(readFileSync(file, 'utf8'))?.['current-context'];
      if (typeof context === 'string' && context) return `Watchglass will read the context "${context}", from ${file}.`;
    } catch (error) {
      // The parser's own message quotes the file, which holds credentials.
      const reason = error instanceof YAMLError ? `bad YAML at line ${error.linePos?.[0].line}` : messageOf(error);
      return `The kubeconfig ${file} cannot be read: ${reason}.`;
    }
  }
  return `No current context is set in ${files.join(', ')}. Choose one in the Watchglass view.`;
}
