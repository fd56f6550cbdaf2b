// Replays what `npm run capture` saved of each scenario.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { diagnose } from '../../src/app/diagnose';
import { outline } from '../harness/cli';
import { awaitLogMarks } from '../harness/log-marks';
import { scenarios } from '../harness/scenarios/all';
import { capturedTranscripts, captureFiles } from '../harness/scenarios/capture';
import { wordsOf } from '../harness/scenarios/support/scenario';
import { explainAll } from '../harness/scenarios/support/transcript';

test('each scenario has a name of its own, and is in the folder of its first cause', () => {
  expect(new Set(scenarios.map(({ name }) => name)).size).toBe(scenarios.length);
  expect(scenarios.map(({ name, folder }) => `${basename(folder)}/${name}`)).toEqual(
    scenarios.map(({ name, findings: [first] }) => `${first?.split(' ')[1] ?? 'healthy'}/${name}`),
  );
});

describe.for(scenarios)('$name', (scenario) => {
  const { findings, says = [], secrets = [], pasted } = scenario;

  test('gives its whole report from its recording, and marks what it quotes in its logs', async () => {
    const { recording } = captureFiles(scenario);
    const { report } = await diagnose({ recording });
    expect([outline(report.findings), report.gaps]).toEqual([findings, []]);
    for (const pattern of says) expect(wordsOf(report.findings[0])).toMatch(pattern);
    const written = JSON.stringify(report) + gunzipSync(readFileSync(recording)).toString();
    for (const secret of secrets) expect(written).not.toContain(secret);
    await awaitLogMarks({ type: 'recording', file: recording, label: scenario.name }, report.findings, 1);
  });

  test('gives its whole report from each of kubectl’s views', async () => {
    const reports = explainAll(await capturedTranscripts(scenario));
    expect(reports.map((report) => [report.view, outline(report.findings)])).toEqual(
      reports.map(({ view }) => [view, pasted?.[view] ?? findings]),
    );
    for (const secret of secrets) expect(JSON.stringify(reports)).not.toContain(secret);
  });
});
