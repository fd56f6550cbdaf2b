import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { cacheDir, checkout } from '../lab/system/paths';
import type { FiledScenario } from './all';
import { awaitFindings } from './support/scenario';
import type { Stage } from './support/stage';
import { awaitTranscripts, type Transcripts } from './support/transcript';

export const captureFiles = ({ folder, name }: FiledScenario) => ({
  recording: join(folder, `${name}.recording.json.gz`),
  transcripts: join(folder, `${name}.kubectl.json.gz`),
});

export async function capturedTranscripts(scenario: FiledScenario): Promise<Transcripts> {
  return JSON.parse(gunzipSync(await readFile(captureFiles(scenario).transcripts)).toString());
}

/** Waits until a scenario that is set up shows its findings, and saves that moment beside its file. */
export async function capture(stage: Stage, scenario: FiledScenario): Promise<void> {
  const draft = join(stage.lab.stateDir, `${scenario.name}.json`);
  await awaitFindings(stage, scenario, { save: draft });
  const transcripts = await awaitTranscripts(stage, scenario);
  const { nodeInfo } = (await stage.lab.get(['node', stage.lab.nodeName])).status;
  const standIns = [
    [stage.lab.stateDir, '/var/lib/lab'],
    [cacheDir, '/opt/lab'],
    [checkout, '/opt/watchglass'],
    [nodeInfo.kernelVersion, '6.1.0'],
    ...[nodeInfo.machineID, nodeInfo.systemUUID, nodeInfo.bootID].map((id) => [id, id.replace(/\w/g, '0')]),
  ].filter(([own]) => own);
  const save = (file: string, json: string) =>
    writeFile(
      file,
      gzipSync(
        standIns.reduce((text, [own, standIn]) => text.replaceAll(own, standIn), json),
        { level: 9 },
      ),
    );
  const files = captureFiles(scenario);
  await save(files.recording, await readFile(draft, 'utf8'));
  await save(files.transcripts, JSON.stringify(transcripts));
}
