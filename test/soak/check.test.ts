// Every scenario, with a check before each change that its set-up makes.
import { describe, test } from 'vitest';
import { checkOnce } from '../../src/app/check/check';
import { outline } from '../harness/cli';
import { scratchFolder } from '../harness/kubeconfigs';
import { attachLab, type Lab } from '../harness/lab/lab';
import { scenarios } from '../harness/scenarios/all';
import { cast } from '../harness/scenarios/cast';

const lab = attachLab();
const { write } = scratchFolder();

/** The causes that follow from manifests and the cluster alone. The others take a registry, a node or a running program. */
const FORESEEN =
  /^error (?:admission\.(?!mutated)|config\.missing-|rollout\.paused|route\.|schedule\.(?!no-scheduler)|service\.|volume\.\w+-claim)/;

/** By namespace. */
const found = new Map<string, Set<string>>();

async function checkFirst(namespace: string, objects: object[]): Promise<void> {
  const paths = [write(JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }))];
  const { report } = await checkOnce({ paths, namespace, isTrusted: true });
  found.set(namespace, new Set([...(found.get(namespace) ?? []), ...outline(report.findings)]));
}

const checking: Lab = {
  ...lab,
  beforeRelease: checkFirst,
  async apply(...objects: any[]) {
    await checkFirst(objects[0].metadata.namespace ?? 'default', objects);
    await lab.apply(...objects);
  },
  async kubectl(args, options) {
    const [flag, namespace, verb] = args;
    if (flag === '-n' && (verb === 'set' || verb === 'patch')) {
      const { stdout } = await lab.kubectl([...args, '--dry-run=server', '-o', 'json']);
      await checkFirst(namespace, [JSON.parse(stdout)]);
    }
    return lab.kubectl(args, options);
  },
};

describe.runIf(lab.hasNode).concurrent('a check before each change', () => {
  const setUp = cast(checking, scenarios);

  test.for(scenarios)('foresees the fault or says nothing untrue: $name', async (scenario, context) => {
    await setUp(scenario, context);
    const said = [...(found.get(scenario.name) ?? [])];
    const [root = ''] = scenario.findings;
    const faults = scenario.findings.map((line) => line.replaceAll('→ ', ''));
    context.expect(said.map((line) => line.replaceAll('→ ', '')).filter((line) => !faults.includes(line))).toEqual([]);
    context.expect(said).toEqual(context.expect.arrayContaining(FORESEEN.test(root) ? [root] : []));
    console.log(`RESULT ${scenario.name}: ${said.join('; ')}`);
  });
});
