import { benchText } from '../bench/text';
import { benchWorkspace } from '../bench/workspace';
import { install } from '../harness/lab/tools/install';
import { k9s } from '../harness/lab/tools/packages';
import { runInNewLab } from './support/in-new-lab';
import { prepareEditor } from './support/run-steps';

/** Each prints its figures, and gives 0 if it met its targets. */
const benchmarks: Record<string, () => Promise<number>> = {
  streams: () => runInNewLab('control-plane', 'test/bench/streams.ts'),
  diagnose: () => runInNewLab('full', 'test/bench/diagnose.ts'),
  scale: () =>
    prepareEditor()
      .then(() => install([k9s]))
      .then(() => runInNewLab('control-plane', 'test/bench/scale.ts')),
  agents: () => runInNewLab('full', 'test/bench/agents.ts'),
  kinds: () => runInNewLab('control-plane', 'test/bench/kinds.ts'),
  text: benchText,
  workspace: benchWorkspace,
  check: () => runInNewLab('control-plane', 'test/bench/check.ts'),
  editor: () => prepareEditor().then(() => runInNewLab('control-plane', 'test/bench/editor.ts')),
  logs: () => prepareEditor().then(() => runInNewLab('full', 'test/bench/logs.ts')),
};

export async function main(chosen: string[]): Promise<number> {
  const names = Object.keys(benchmarks);
  const unknown = chosen.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    console.error(`There is no benchmark "${unknown}". Usage: npm run bench -- [${names.join('] [')}]`);
    return 2;
  }
  let code = 0;
  for (const name of chosen.length > 0 ? chosen : names) code = (await benchmarks[name]()) || code;
  return code;
}
