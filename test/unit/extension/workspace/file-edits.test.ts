import { expect, test, vi } from 'vitest';
import { checksumOf } from '../../../../src/core/util/checksum';
import { applyFileEdits } from '../../../../src/extension/workspace/file-edits';

const editor = vi.hoisted(() => ({ texts: {} as Record<string, string>, applied: 0 }));
vi.mock('vscode', () => ({
  Range: class {},
  Uri: { file: (path: string) => path },
  WorkspaceEdit: class {
    replace() {}
  },
  window: { showTextDocument() {} },
  workspace: {
    applyEdit: async () => ++editor.applied,
    asRelativePath: (path: string) => path,
    openTextDocument: async (uri: string) => ({ uri, getText: () => editor.texts[uri] }),
  },
}));

test('no file is edited unless each has the text that was read, whatever its line breaks', async () => {
  const range = { line: 1, column: 4, endLine: 1, endColumn: 5 };
  const edits = ['a', 'b'].map((file) => ({ file, checksum: checksumOf('n: 1\n'), range, text: '2', description: '' }));
  editor.texts = { a: 'n: 1\n', b: '# new\nn: 1\n' };
  await expect(applyFileEdits(edits, 1)).rejects.toThrow('b has changed since it was read');
  expect(editor.applied).toBe(0);
  editor.texts.b = 'n: 1\r\n';
  await applyFileEdits(edits, 1);
  expect(editor.applied).toBe(1);
});
