// `npm run bench -- agents`: the calls and characters that an agent spends to reach the cause of each scenario.
import { explainText } from '../../src/core/engine/explain';
import { attachLab } from '../harness/lab/lab';
import { startMcp } from '../harness/mcp';
import { scenarios, type FiledScenario } from '../harness/scenarios/all';
import { awaitFindings } from '../harness/scenarios/support/scenario';
import { Stage } from '../harness/scenarios/support/stage';
import { runToEnd } from '../scripts/support/shutdown';

const TARGET = 0.1;
const AT_ONCE = 8;

const lab = attachLab();

/** The shortest usual round: it goes straight to one failing pod, and describes nothing else. */
async function kubectlOutputs(stage: Stage, subject: string): Promise<string[]> {
  const { items } = await stage.get('pods');
  const pod = items.find(({ status }: any) => !status.containerStatuses?.every(({ ready }: any) => ready)) ?? items[0];
  const name = pod && `pod/${pod.metadata.name}`;
  const commands = [
    ['get', 'all'],
    ['describe', name ?? subject],
    ['events'],
    ...(pod ? [['logs', name, '--all-containers']] : []),
  ];
  const outputs: string[] = [];
  for (const command of commands) {
    const { stdout, stderr } = await lab.kubectl([...command, '-n', stage.namespace], { check: false });
    outputs.push(`$ kubectl ${command.join(' ')}\n${stderr}${stdout}`);
  }
  return outputs;
}

async function measure(scenario: FiledScenario, stage: Stage, mcp: Awaited<ReturnType<typeof startMcp>>) {
  const [, cause, subject = 'pods'] = scenario.findings[0].split(' ');
  const input = { namespace: stage.namespace, ...(scenario.target && { target: `deploy/${scenario.target}` }) };
  await awaitFindings(stage, scenario);
  const { text } = await mcp.call('diagnose', input);
  const outputs = await kubectlOutputs(stage, subject);
  // A reader as good as `explain` could stop at the first output that shows the cause.
  const shows = (count: number) =>
    explainText(outputs.slice(0, count).join('\n')).report.findings.some((each) => each.cause === cause);
  const needed = outputs.findIndex((_, index) => shows(index + 1)) + 1;
  return {
    ours: text.length,
    leads: text.startsWith(`Root cause: ${cause} `),
    lead: text.split('\n')[0],
    theirs: outputs.join('').length,
    calls: outputs.length,
    needed,
    neededLength: outputs.slice(0, needed).join('').length,
  };
}

async function main(): Promise<number> {
  const faults = scenarios.filter(({ findings: [first] }) => first && !first.startsWith('info '));
  for (const each of faults) if (each.exclusive) await each.setUp(await Stage.create(lab, each.name));
  const mcp = await startMcp();
  const rows: Awaited<ReturnType<typeof measure>>[] = [];
  const queue = [...faults];
  const work = async () => {
    for (let scenario = queue.shift(); scenario; scenario = queue.shift()) {
      const stage = await Stage.create(lab, scenario.name);
      try {
        if (!scenario.exclusive) await scenario.setUp(stage);
        const row = await measure(scenario, stage, mcp);
        rows.push(row);
        console.log(
          `${scenario.name}: ${row.ours} against ${row.theirs}${row.leads ? '' : `, but it leads with "${row.lead}"`}`,
        );
      } catch (error) {
        console.log(`${scenario.name}: not measured. ${String(error).split('\n')[0]}`);
      }
      await scenario.tearDown?.(stage);
      await lab.deleteNamespace(stage.namespace);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work)).finally(mcp.close);

  const mean = (some: typeof rows, key: keyof (typeof rows)[0]) =>
    Number((some.reduce((sum, row) => sum + Number(row[key]), 0) / some.length).toFixed(1));
  const [led, shown] = [rows.filter(({ leads }) => leads), rows.filter(({ needed }) => needed > 0)];
  console.log(`\nMeans of ${rows.length} of ${faults.length} faults`);
  console.table({
    'watchglass diagnose': { calls: 1, characters: mean(rows, 'ours'), 'reached the cause': led.length },
    'kubectl, all': { calls: mean(rows, 'calls'), characters: mean(rows, 'theirs'), 'reached the cause': shown.length },
    'kubectl, until it shows': { calls: mean(shown, 'needed'), characters: mean(shown, 'neededLength') },
  });
  const ratio = mean(rows, 'ours') / mean(rows, 'theirs');
  const isMet = ratio <= TARGET && led.length === faults.length;
  console.log(`The longest answer has ${Math.max(...rows.map(({ ours }) => ours))} characters`);
  console.log(`${isMet ? 'met   ' : 'MISSED'} ${TARGET} of kubectl's characters: ${ratio.toFixed(2)}`);
  return isMet ? 0 : 1;
}

void runToEnd(main);
