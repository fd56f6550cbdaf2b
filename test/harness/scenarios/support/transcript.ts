import { isDeepStrictEqual } from 'node:util';
import { explainText } from '../../../../src/core/engine/explain';
import { outline } from '../../cli';
import { waitFor } from '../../lab/wait';
import type { Scenario } from './scenario';
import type { Stage } from './stage';

const KINDS =
  'deployments,replicasets,statefulsets,daemonsets,jobs,horizontalpodautoscalers,poddisruptionbudgets,pods,services,endpoints,resourcequotas,persistentvolumeclaims,persistentvolumes,networkpolicies,ingresses,ingressclasses';

/** What someone would type to show a namespace, in each of the forms that kubectl prints. */
const VIEWS = {
  describe: [
    ['get', 'pods', '-o', 'wide'],
    ['describe', KINDS],
    ['describe', 'nodes'],
  ],
  yaml: [['get', `${KINDS},events,nodes`, '-o', 'yaml']],
  json: [['get', `${KINDS},events,nodes`, '-o', 'json']],
};

export type Transcripts = Record<keyof typeof VIEWS, string>;

/** Each view of the namespace as a terminal would show it, followed by the logs of its pods. */
async function transcripts({ lab, namespace }: Stage, kinds?: string): Promise<Transcripts> {
  const typed = async (commands: string[][]) => {
    let text = '';
    for (const command of commands) {
      const args = [
        ...command.map((word) => (kinds ? word.replace(KINDS, `${KINDS},${kinds}`) : word)),
        '-n',
        namespace,
      ];
      const { stdout, stderr } = await lab.kubectl(args, { check: false });
      text += `$ kubectl ${args.join(' ')}\n${stderr}${stdout}\n`;
    }
    return text;
  };
  const { items } = await lab.get(['pods', '-n', namespace]);
  const logs = await typed(items.map(({ metadata }: any) => ['logs', metadata.name, '--tail=40']));
  const [describe, yaml, json] = await Promise.all([VIEWS.describe, VIEWS.yaml, VIEWS.json].map(typed));
  return { describe: describe + logs, yaml: yaml + logs, json: json + logs };
}

/** The report from each view. */
export function explainAll(texts: Transcripts) {
  // kubectl prints the names of container ports only since 1.34.
  const older = texts.describe.replace(/(\d\/(?:TCP|UDP)) \([\w-]+\)/g, '$1');
  const views = [...Object.entries(texts), ...(older === texts.describe ? [] : [['describe', older]])];
  return views.map(([view, text]) => ({ view: view as keyof Transcripts, ...explainText(text).report }));
}

/** Waits until each view gives the scenario's report. The kubelet posts its events later than a pod's status. */
export function awaitTranscripts(
  stage: Stage,
  scenario: Pick<Scenario, 'findings' | 'pasted' | 'kinds'>,
): Promise<Transcripts> {
  const check = async () => {
    const texts = await transcripts(stage, scenario.kinds);
    for (const { view, findings } of explainAll(texts)) {
      if (!isDeepStrictEqual(outline(findings), scenario.pasted?.[view] ?? scenario.findings))
        throw new Error(`${view} gave:\n${outline(findings).join('\n')}`);
    }
    return texts;
  };
  return waitFor(`kubectl to show ${scenario.findings[0] ?? 'no problem'}`, check, {
    timeoutMs: 90_000,
    intervalMs: 3000,
  });
}
