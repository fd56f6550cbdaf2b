import { expect, test } from 'vitest';
import { RowTree } from '../../../../src/extension/sidebar/row-tree';

/** Each row has one child. */
const session: any = { id: 1, call: async (_: string, parent: string) => [{ id: `${parent}/a`, children: 'open' }] };

test.each(['its parent', 'a row further up'])(
  'rows that were asked for before a redraw of %s wait for the next asking',
  async (which) => {
    const tree = new RowTree(session, 'root');
    const [top] = await tree.children();
    const [parent] = await tree.children(top);
    const overtaken = tree.children(parent);
    (which === 'its parent' ? parent : top).drawings = 1;
    expect(await overtaken).toEqual([]);
    expect((await tree.children(parent)).map(({ row }) => row.id)).toEqual(['root/a/a/a']);
  },
);
