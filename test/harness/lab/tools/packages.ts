/** Everything that the lab downloads. Changing a bundle makes the next run unpack it afresh. */

export interface CondaBundle {
  name: string;
  conda: string[];
}

export interface DebianBundle {
  name: string;
  suite: string;
  /** The shared libraries that these depend on are unpacked with them, except the C library. */
  debian: string[];
  /** Commands to offer: a path in the packages, then any first arguments. */
  programs: Record<string, string>;
}

export type Bundle = CondaBundle | DebianBundle;

export const kubernetesVersion = '1.34.3';

export const kubernetes: CondaBundle = {
  name: 'kubernetes',
  conda: [...['server', 'node', 'client'].map((part) => `kubernetes-${part}=${kubernetesVersion}`), 'coredns'],
};

/** The API server needs etcd 3.5.13 or later, which neither Debian 12 nor conda-forge has. */
export const etcd: DebianBundle = {
  name: 'etcd',
  suite: 'trixie',
  debian: ['etcd-server'],
  programs: { etcd: 'usr/bin/etcd' },
};

/** From Debian 12, whose programs also run on newer systems' C libraries. */
export const networkTools: DebianBundle = {
  name: 'network',
  suite: 'bookworm',
  debian: ['iproute2', 'iptables'],
  programs: {
    ip: 'bin/ip',
    ...Object.fromEntries(
      ['iptables', 'ip6tables']
        .flatMap((family) => [family, `${family}-save`, `${family}-restore`])
        .map((command) => [command, `usr/sbin/xtables-nft-multi ${command}`]),
    ),
  },
};

export const containerTools: DebianBundle = {
  name: 'containers',
  suite: 'bookworm',
  debian: ['containerd', 'runc', 'containernetworking-plugins', 'busybox-static', 'docker-registry'],
  programs: {
    containerd: 'usr/bin/containerd',
    'containerd-shim-runc-v2': 'usr/bin/containerd-shim-runc-v2',
    ctr: 'usr/bin/ctr',
    runc: 'usr/sbin/runc',
    'docker-registry': 'usr/bin/docker-registry',
  },
};

/** What tests put between a client and the API server, and openssl for the proxies' certificate. */
export const routeTools: DebianBundle = {
  name: 'routes',
  suite: 'bookworm',
  debian: ['nginx', 'haproxy', 'nftables', 'openssl'],
  programs: { nginx: 'usr/sbin/nginx', haproxy: 'usr/sbin/haproxy', nft: 'usr/sbin/nft', openssl: 'usr/bin/openssl' },
};

/** The proxies that a client is told to use: one for HTTP and one for SOCKS5. */
export const forwardProxies: DebianBundle = {
  name: 'forward-proxies',
  suite: 'bookworm',
  debian: ['tinyproxy-bin', 'microsocks'],
  programs: { tinyproxy: 'usr/bin/tinyproxy', microsocks: 'usr/bin/microsocks' },
};

/** For the workspaces of editor tests, and the editor's own Git extension. */
export const git: DebianBundle = { name: 'git', suite: 'bookworm', debian: ['git'], programs: { git: 'usr/bin/git' } };

/** The two word their errors differently. */
export const helm3: CondaBundle = { name: 'helm3', conda: ['kubernetes-helm=3.19.0'] };
export const helm4: CondaBundle = { name: 'helm4', conda: ['kubernetes-helm=4.2.0'] };

/** The peer of the benchmark for text. */
export const ripgrep: CondaBundle = { name: 'ripgrep', conda: ['ripgrep'] };

/** A peer of the benchmark for large clusters. */
export const k9s: CondaBundle = { name: 'k9s', conda: ['k9s'] };

export const codeServerVersion = process.env.WATCHGLASS_CODE_SERVER_VERSION || '4.114.0';

export const codeServer: CondaBundle = { name: 'code-server', conda: [`code-server=${codeServerVersion}`] };

/** What each kind of lab has on its PATH. */
export const labBundles = {
  'control-plane': [kubernetes, etcd, networkTools, routeTools, forwardProxies, helm3, helm4, git],
  full: [kubernetes, etcd, networkTools, routeTools, forwardProxies, helm3, helm4, git, containerTools],
} satisfies Record<string, Bundle[]>;

export const chromiumPackages = ['chromium', 'fonts-dejavu-core', 'fonts-liberation'];
