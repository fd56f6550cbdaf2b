// A shared report names no file of the machine that it was made on.

const KUBECONFIG_FLAG = / --kubeconfig[ =](?:'[^']*'|\\'|[^\s`'])+/g;
/** These say who runs the command, so they stay, without their folders. */
const FILE_FLAG =
  /((?:^| )'?--(?:certificate-authority|kube-ca-file|client-certificate|client-key)=)(?:(?! '?-)[^\n])*[\\/]/g;
/** Two folders deep or more, and neither part of a URL nor a path of the API. */
const FILE_PATH =
  /(?<=^|[\s'"(=])(?:[A-Za-z]:[\\/]|\\\\|~?\/(?!apis?\/|readyz|livez|healthz|openapi\/))(?:[^\s'":\\/]+(?: [^\s'":\\/]+){0,3}[\\/])+(?=[^\s'":\\/])/g;

export function withoutKubeconfig(argv: readonly string[]): string[] {
  return argv
    .filter((word, index) => !/^--kubeconfig(?:=|$)/.test(word) && argv[index - 1] !== '--kubeconfig')
    .map((word) => word.replace(FILE_FLAG, '$1'));
}

/** The same, where a text quotes a command. */
export function withoutKubeconfigFlag(text: string): string {
  return text.replace(KUBECONFIG_FLAG, '').replace(FILE_FLAG, '$1');
}

/** Cuts each path to its file's name. For our own client's errors: the paths in a container's output are evidence. */
export function withoutFolders(text: string): string {
  return text.replace(FILE_PATH, '');
}

export function fileName(path: string): string {
  return path.replace(/^.*[\\/]/s, '');
}
