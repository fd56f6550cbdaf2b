import { InputError } from '../core/model/input-error';

export const COMMANDS = ['diagnose', 'explain', 'check', 'probe', 'trace', 'rollout status', 'mcp'] as const;
export type Command = (typeof COMMANDS)[number];

interface Help {
  purpose: string;
  operands: string;
  options: string[];
  examples: string[];
}

const KUBECONFIG = '    --kubeconfig FILE  KUBECONFIG or ~/.kube/config by default';
const IN_CLUSTER = [
  "-n, --namespace NAME   the context's namespace by default",
  '    --context NAME     the current context by default',
  KUBECONFIG,
];
const CONNECTION = [
  '-s, --server URL  --cluster NAME  --user NAME  --token TOKEN',
  '--client-certificate FILE  --client-key FILE  --as USER  --as-group GROUP  --as-uid UID',
  '--certificate-authority FILE  --tls-server-name NAME  --insecure-skip-tls-verify',
  '--request-timeout TIME  -v LEVEL (from 6, each request goes to stderr)',
];
const SAVE = '    --save FILE        also save a recording; gzipped if FILE ends in .gz';
const FORMATS = [
  '    --json             print the report as JSON',
  '    --markdown         print a short report for an incident channel',
];

/** `@` stands for the program. */
const HELP: Record<Command, Help> = {
  diagnose: {
    purpose: 'Name the root cause for a rollout, a namespace, or an object of any kind',
    operands: '[KIND/NAME]',
    options: [
      ...IN_CLUSTER,
      '-A, --all-namespaces   the whole cluster',
      '    --since TIME       also report the faults that ended within this time, such as 30m',
      '    --recording FILE   diagnose a saved recording, with no cluster',
      SAVE,
    ],
    examples: ['@ diagnose deploy/web -n shop', '@ diagnose node/worker-3', '@ diagnose -A --save incident.json.gz'],
  },
  explain: {
    purpose: "Name the cause in a log or in kubectl's output, with no cluster",
    operands: '[FILE... | -]',
    options: [],
    examples: ['kubectl describe pod web-0 | @ explain', '@ explain kubelet.log events.txt'],
  },
  check: {
    purpose: 'Say what would fail on this cluster if some manifests were applied',
    operands: '[FILE|DIR|-]...',
    options: IN_CLUSTER,
    examples: ['@ check k8s/ -n shop', 'helm template web ./chart | @ check -'],
  },
  probe: {
    purpose: 'Find out why watches hang or die on the way to the API server',
    operands: '',
    options: [
      ...IN_CLUSTER,
      '    --duration TIME    the oldest age of a watch to test: 65s, or 16m for cloud load balancers',
      '    --compare CONTEXT  probe a second route to the same cluster, to place the blame',
      SAVE,
    ],
    examples: ['@ probe --context via-proxy --compare direct', '@ probe --duration 16m'],
  },
  trace: {
    purpose: 'Find the first hop that fails on the way to a URL, a Service or a workload',
    operands: 'URL|KIND/NAME',
    options: [
      ...IN_CLUSTER,
      "    --from KIND/NAME   run the tests inside this workload's pod, with its DNS and policies",
      '    --image IMAGE      run them in a debug container of this image, which has busybox',
      '    --yes              agree to that without being asked',
    ],
    examples: ['@ trace https://shop.example.com/cart', '@ trace svc/db --from deploy/web --yes'],
  },
  'rollout status': {
    purpose: 'Wait for a rollout as kubectl does, without the hang behind a proxy',
    operands: 'KIND/NAME... | KIND [NAME...] | -f FILE | -k DIR',
    options: [
      ...IN_CLUSTER,
      '-f, --filename FILE    those in a file, a folder or - for stdin; -R for its subfolders too',
      '-k, --kustomize DIR    those in a kustomization, which kubectl renders',
      '-l, --selector LABELS  only those with these labels',
      '    --fail-fast        end on a cause that will not pass by itself',
      '    --fail-after TIME  end on any confirmed cause that has lasted this long',
      '    --timeout TIME     give up waiting for each; never by default',
      "-w, --watch=false      print the rollout's status and do not wait",
      '    --revision N       fail if the Deployment is at another revision',
    ],
    examples: ['@ rollout status deploy/web --timeout 5m', '@ rollout status deploy,sts -l app=shop --fail-fast'],
  },
  mcp: {
    purpose: 'Serve read-only tools to a coding agent, by MCP on stdin and stdout',
    operands: '',
    options: [
      "-n, --namespace NAME   the calls' default",
      '    --context NAME     the only context that calls may use; any by default',
      KUBECONFIG,
    ],
    examples: ['@ mcp --context staging'],
  },
};

const EXIT_CODES = [
  '0  nothing is wrong',
  '1  an error or a warning was found, or the rollout did not finish',
  '2  wrong usage, input that was not read in full, or output that could not be written',
];

/** kubectl runs a plugin by its file's name. */
export function programName(script = process.argv[1] ?? ''): string {
  return /kubectl-watchglass[^\\/]*$/.test(script) ? 'kubectl watchglass' : 'watchglass';
}

export function wrongUsage(what: string): InputError {
  return new InputError(`${what}; try ${programName()} --help`);
}

export function usage(command?: Command, program = programName()): string {
  const sections = command ? commandSections(command) : overviewSections();
  return [...sections, section('Exit codes', EXIT_CODES)].join('\n\n').replaceAll('@', program);
}

function overviewSections(): string[] {
  return [
    'Says why a Kubernetes rollout is stuck, a pod is failing or a watch keeps dying.\nIt only reads, except for trace --from, which asks first.',
    section('Usage', ['@ COMMAND [OPTIONS]', '@ COMMAND --help', '@ --version']),
    section(
      'Commands',
      COMMANDS.map((command) => `${command.padEnd(16)}${HELP[command].purpose}`),
    ),
    section('Common options', [...IN_CLUSTER, ...FORMATS]),
    section(
      'Examples',
      COMMANDS.flatMap((command) => HELP[command].examples),
    ),
  ];
}

function commandSections(command: Command): string[] {
  const { purpose, operands, options, examples } = HELP[command];
  return [
    `${purpose}.`,
    section('Usage', [['@', command, operands, '[OPTIONS]'].filter(Boolean).join(' ')]),
    section('Options', [...options, ...(command === 'mcp' ? [] : FORMATS)]),
    ...(command === 'explain' ? [] : [section("Connection options, as kubectl's", CONNECTION)]),
    section('Examples', examples),
  ];
}

function section(title: string, lines: readonly string[]): string {
  return [`${title}:`, ...lines.map((line) => `  ${line}`)].join('\n');
}
