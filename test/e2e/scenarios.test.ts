import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { explainText } from '../../src/core/engine/explain';
import { diagnoseJson, outline } from '../harness/cli';
import { refusedCommands } from '../harness/dry-run';
import { stateFiles } from '../harness/lab/description';
import { attachLab } from '../harness/lab/lab';
import { scenarios } from '../harness/scenarios/all';
import { PASSWORD } from '../harness/scenarios/crash';
import { SECRET_VALUE } from '../harness/scenarios/missing-secret';
import { awaitKubeletEvents } from '../harness/scenarios/support/kubelet-events';
import { awaitFindings } from '../harness/scenarios/support/scenario';
import { Stage } from '../harness/scenarios/support/stage';
import { transcripts } from '../harness/scenarios/support/transcript';

const lab = attachLab();
const all = Object.entries(scenarios);
const keptOnFailure = stateFiles(lab.stateDir).logs;
const marks = new Stage(lab, 'event-marks');
const namespaces = [marks.namespace, ...Object.keys(scenarios)];

beforeAll(async () => {
  await Promise.all(namespaces.map((name) => lab.namespace(name)));
  for (const [name, scenario] of all) if (scenario.exclusive) await scenario.setUp(new Stage(lab, name));
});
afterAll(() => Promise.all(namespaces.map((name) => lab.deleteNamespace(name))));

describe('a scenario gives its findings, live, from its recording and from kubectl’s output', () => {
  test.concurrent.for(all)('%s', async ([name, scenario], { expect, task }) => {
    const stage = new Stage(lab, name);
    if (task.result?.retryCount && !scenario.exclusive) {
      await lab.deleteNamespace(name);
      await lab.namespace(name);
    }
    if (!scenario.exclusive) await scenario.setUp(stage);
    const file = join(lab.stateDir, `${name}.json`);
    const live = await awaitFindings(stage, scenario, { args: ['--save', file] });

    expect(outline(live.findings)).toEqual(scenario.findings);
    expect(live.gaps).toEqual([]);
    expect(live.code).toBe(scenario.findings.length > 0 ? 1 : 0);
    expect(await diagnoseJson('--recording', file)).toEqual(live);
    const first = (findings: readonly any[]) => outline(findings.filter(({ severity }) => severity !== 'info'))[0];
    const explained = [];
    // A description has the kubelet's words only in its events.
    await awaitKubeletEvents(marks);
    for (const [view, text] of await transcripts(lab, name)) {
      await writeFile(join(keptOnFailure, `${name}.${view}.txt`), text);
      const { report } = explainText(text);
      expect.soft(first(report.findings), view).toBe(first(live.findings));
      explained.push(report);
    }
    const offered = [live, ...explained].flatMap(({ findings }) => findings);
    expect(await refusedCommands(lab, offered)).toEqual([]);
    const written = JSON.stringify([live, explained]) + (await readFile(file, 'utf8'));
    for (const secret of [PASSWORD, SECRET_VALUE, btoa(SECRET_VALUE)]) expect(written).not.toContain(secret);
  });
});
