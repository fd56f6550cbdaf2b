// The part of `npm run capture` that runs in the lab's network. Arguments: the names of the scenarios.
import { attachLab } from '../../harness/lab/lab';
import { messageOf } from '../../harness/lab/system/run';
import { scenarios } from '../../harness/scenarios/all';
import { capture } from '../../harness/scenarios/capture';
import { Stage } from '../../harness/scenarios/support/stage';
import { runToEnd } from './shutdown';

const AT_ONCE = 14;

void runToEnd(async () => {
  const lab = attachLab();
  const waiting = scenarios.filter(({ name }) => process.argv.slice(2).includes(name));
  for (const scenario of waiting) if (scenario.exclusive) await scenario.setUp(await Stage.create(lab, scenario.name));
  let code = 0;
  const work = async () => {
    for (let scenario; (scenario = waiting.shift());) {
      try {
        const stage = await Stage.create(lab, scenario.name);
        if (!scenario.exclusive) await scenario.setUp(stage);
        await capture(stage, scenario);
        console.log(`Captured ${scenario.name}.`);
      } catch (error) {
        console.error(`Could not capture ${scenario.name}. ${messageOf(error)}`);
        code = 1;
      }
      await lab.deleteNamespace(scenario.name);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return code;
});
