import { Explorer } from '../../src/app/explorer';
import type { ObjectRef } from '../../src/core/model/ref';
import type { FixRequest, RepairView, UndoRecord } from '../../src/protocol/fix';
import type { DiagnosisView } from '../../src/protocol/panel';
import type { SourceSpec } from '../../src/protocol/worker';
import { send } from './lab/requests';
import { waitFor } from './lab/wait';
import type { Stage } from './scenarios/support/stage';

/** A revision is rolled back to only if it has served. With no node, this reports its pod ready as a kubelet would. */
export async function awaitServing(stage: Stage): Promise<void> {
  const { metadata } = await waitFor('a pod', async () => (await stage.get('pods')).items[0]);
  const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
  const path = `/api/v1/namespaces/${stage.namespace}/pods/${metadata.name}/status`;
  if (!stage.lab.hasNode) await send(stage.lab, 'PATCH', path, { status });
  const isAvailable = ({ status: { conditions = [] } }: any) =>
    conditions.some((each: any) => each.type === 'Available' && each.status === 'True');
  await waitFor('it to serve', async () => (await stage.get('deployments')).items.every(isAvailable), {
    timeoutMs: 100_000,
  });
}

/** The panel of one object, driven as the editor drives it. Pass the test's own `onTestFinished`. */
export async function openPanel(
  target: ObjectRef,
  onFinished: (close: () => void) => void,
  spec: SourceSpec = { type: 'cluster', namespaces: target.namespace ? [target.namespace] : [] },
) {
  let view: DiagnosisView;
  /** Each state that the newest repair has been in. */
  const states: RepairView['state'][] = [];
  const logged: string[] = [];
  const sent: string[] = [];
  const undos = new Map<number, UndoRecord | undefined>();
  const explorer = new Explorer((event) => {
    if (event.type === 'undo') return void undos.set(event.id, event.record);
    sent.push(JSON.stringify(event));
    if (event.type === 'changed') logged.push(event.line);
    if (event.type !== 'diagnosis') return;
    view = event.view;
    const state = view.repairs[0]?.state;
    if (state && state !== states.at(-1)) states.push(state);
  });
  onFinished(() => explorer.close());
  await explorer.open(spec);
  await explorer.namespaces();
  explorer.follow(target);

  const until = <T>(what: string, find: (view: DiagnosisView) => T, timeoutMs = 150_000) =>
    waitFor(
      what,
      async () => {
        const found = find(view);
        if (found) return found;
        const { verdict, fixes, preview, repairs } = view;
        const shown = { verdict, fixes: fixes.map(({ title }) => title), notice: preview?.notice, repairs };
        throw new Error(`the panel shows ${JSON.stringify(shown)}`);
      },
      { timeoutMs, intervalMs: 250 },
    );
  const offered = (title: RegExp) =>
    until(`the fix ${title}`, ({ fixes }) => fixes.find((fix) => title.test(fix.title)));

  return {
    explorer,
    states,
    logged,
    /** Everything that the editor was sent to show, as JSON. */
    sent,
    /** What the editor would have in its secret storage. */
    undos: () => [...undos.values()].flatMap((record) => record ?? []),
    view: () => view,
    until,
    offered,
    async preview(what: RegExp | FixRequest, readOnly: string[] = []) {
      await explorer.previewFix(
        what instanceof RegExp ? { type: 'fix', id: (await offered(what)).id } : what,
        readOnly,
      );
      return view.preview!;
    },
    async edit(amounts: Record<string, string>) {
      await explorer.editFix(view.preview!.id, amounts, []);
      return view.preview!;
    },
    /** Gives the preview that is left, if the change was not made. */
    async apply(readOnly: string[] = []) {
      await explorer.applyFix(view.preview!.id, readOnly);
      return view.preview;
    },
    reaches: (state: RepairView['state'], timeoutMs = 200_000) =>
      until(
        `the repair to be ${state}`,
        ({ repairs: [repair] }) => (repair?.state === state ? repair : undefined),
        timeoutMs,
      ),
  };
}
