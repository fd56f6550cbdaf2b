import type { Lab } from '../lab/lab';
import { scenarios } from './all';
import type { Scenario } from './support/scenario';
import { Stage } from './support/stage';

/** Sets up the demo's scenarios side by side, as one cluster having a bad day. */
export async function playIncidents(lab: Lab): Promise<[Stage, Scenario][]> {
  const cast = scenarios.flatMap((scenario): [Stage, Scenario][] =>
    scenario.demoNamespace ? [[new Stage(lab, scenario.demoNamespace), scenario]] : [],
  );
  for (const namespace of new Set(cast.map(([stage]) => stage.namespace))) await lab.namespace(namespace);
  for (const [stage, scenario] of cast) if (scenario.exclusive) await scenario.setUp(stage);
  await Promise.all(cast.filter(([, { exclusive }]) => !exclusive).map(([stage, scenario]) => scenario.setUp(stage)));
  return cast;
}
