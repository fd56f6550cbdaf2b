import type { Lab } from '../../lab/lab';

const KINDS =
  'deployments,replicasets,statefulsets,daemonsets,jobs,pods,services,endpoints,resourcequotas,persistentvolumeclaims,persistentvolumes,networkpolicies';

/** What someone would type to show a namespace, in each of the forms that kubectl prints. */
export const VIEWS: Record<string, string[][]> = {
  describe: [
    ['get', 'pods', '-o', 'wide'],
    ['describe', KINDS],
    ['describe', 'nodes'],
  ],
  yaml: [['get', `${KINDS},events,nodes`, '-o', 'yaml']],
  json: [['get', `${KINDS},events,nodes`, '-o', 'json']],
};

/** Each view of the namespace as a terminal would show it, followed by the logs of its pods. */
export async function transcripts(lab: Lab, namespace: string): Promise<[view: string, text: string][]> {
  const typed = async (commands: string[][]) => {
    let text = '';
    for (const command of commands) {
      const args = [...command, '-n', namespace];
      const { stdout, stderr } = await lab.kubectl(args, { check: false });
      text += `$ kubectl ${args.join(' ')}\n${stderr}${stdout}\n`;
    }
    return text;
  };
  const { items } = await lab.get(['pods', '-n', namespace]);
  const logs = await typed(items.map(({ metadata }: any) => ['logs', metadata.name, '--tail=40']));
  const views: [string, string][] = [];
  for (const [view, commands] of Object.entries(VIEWS)) views.push([view, (await typed(commands)) + logs]);
  // kubectl prints the names of container ports only since 1.34.
  const [[, described]] = views;
  return [...views, ['describe-1.33', described.replace(/(\d\/(?:TCP|UDP)) \([\w-]+\)/g, '$1')]];
}
