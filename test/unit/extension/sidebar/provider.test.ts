import { expect, onTestFinished, test, vi } from 'vitest';
import { SidebarProvider } from '../../../../src/extension/sidebar/provider';

const fire = vi.hoisted(() => vi.fn<(nodes: unknown) => void>());
vi.mock('vscode', () => ({
  EventEmitter: class {
    fire = fire;
  },
  TreeItemCollapsibleState: {},
}));

const session = { id: 1, call: async (_: string, parent: string) => [{ id: `${parent}/a`, children: 'open' }] };

test.each([false, true])('withheld rows cause a redraw unless VS Code asks again (it does: %s)', async (asksAgain) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const provider = new SidebarProvider({ all: [session] } as any, 'root');
  const [top] = await provider.getChildren();
  const overtaken = provider.getChildren(top);
  top.drawings = 1;
  expect(await overtaken).toEqual([]);
  fire.mockClear();
  if (asksAgain) await provider.getChildren(top);
  vi.runAllTimers();
  expect(fire.mock.calls).toEqual(asksAgain ? [] : [[[top]]]);
});
