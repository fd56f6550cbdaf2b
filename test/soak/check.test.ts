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
    // With no failed call to show, a fault may be only a warning.
    const bare = (line: string) => line.replace(/^(?:→ )*\w+ /, '');
    const said = [...(found.get(scenario.name) ?? [])].map(bare);
    const [root = ''] = scenario.findings;
    context.expect(said.filter((line) => !scenario.findings.map(bare).includes(line))).toEqual([]);
    context.expect(said).toEqual(context.expect.arrayContaining(FORESEEN.test(root) ? [bare(root)] : []));
  });
});
