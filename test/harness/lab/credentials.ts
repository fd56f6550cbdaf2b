import { parse, stringify } from 'yaml';
import { type LabDescription, serverUrl, stateFiles } from './description';
import { run } from './system/run';
import { programPath } from './tools/install';
import { kubernetes } from './tools/packages';

export interface UserOptions {
  user: string;
  groups?: string[];
  namespace?: string;
  /** `lab` unless told. */
  context?: string;
  server?: string;
}

/** The text of a kubeconfig with a new client certificate, signed by the lab's authority. */
export async function issueKubeconfig(lab: LabDescription, options: UserOptions): Promise<string> {
  const { user, groups = [], namespace, context = 'lab', server = serverUrl(lab) } = options;
  const { stdout } = await run(programPath(kubernetes, 'kubeadm'), [
    'kubeconfig',
    'user',
    `--config=${stateFiles(lab.stateDir).kubeadm}`,
    `--client-name=${user}`,
    ...groups.map((group) => `--org=${group}`),
  ]);
  const issued = parse(stdout) as { clusters: [{ cluster: object }]; users: [{ user: object }] };
  return stringify(
    {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': context,
      contexts: [{ name: context, context: { cluster: context, user, namespace } }],
      clusters: [{ name: context, cluster: { ...issued.clusters[0].cluster, server } }],
      users: [{ name: user, user: issued.users[0].user }],
    },
    { lineWidth: 0 },
  );
}
