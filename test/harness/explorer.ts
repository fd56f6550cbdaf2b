import { onTestFinished } from 'vitest';
import { Explorer } from '../../src/app/explorer';
import type { ObjectRef } from '../../src/core/model/ref';
import type { DiagnosisView } from '../../src/protocol/panel';
import { ROOT_ID } from '../../src/protocol/tree';
import type { SourceSpec } from '../../src/protocol/worker';

/** What the editor would be sent, without the editor. */
export async function explore(spec: SourceSpec) {
  let view: DiagnosisView | undefined;
  const explorer = new Explorer((event) => {
    if (event.type === 'diagnosis') view = event.view;
  });
  onTestFinished(() => explorer.close());
  await explorer.open(spec);
  await explorer.namespaces();
  const below = (id: string) => explorer.rows(id);
  return {
    explorer,
    /** Every row below the namespaces: `web, healthy, 2/2 ready`. */
    rows: () =>
      below(below(ROOT_ID)[0].id)
        .flatMap((row) => (row.type === 'namespace' ? below(row.id) : row))
        .map(({ label, health, description }) => `${label}, ${health}, ${description}`),
    panel: (target: ObjectRef) => {
      explorer.follow(target);
      return view!;
    },
  };
}
