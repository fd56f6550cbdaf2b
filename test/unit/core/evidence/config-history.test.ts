import { expect, test } from 'vitest';
import { ConfigHistory, MAX_CONFIG_MAPS } from '../../../../src/core/evidence/config-history';

function reader() {
  const history = new ConfigHistory(() => 9000);
  return (version: number, values: Record<string, string>, name = 'settings', writtenAt = version) =>
    history.note(
      { kind: 'ConfigMap', name },
      { resourceVersion: version, writtenAt, values, binary: {} },
      (_, value) => value,
    )?.changes;
}

test('a file shows only the numbers of its lines that differ', () => {
  const read = reader();
  read(1, { 'app.yaml': 'a: 1\nb: 2\nc: 3\n' });
  expect(read(2, { 'app.yaml': 'a: 1\nb: two\nc: 3\n' })).toEqual([
    { at: 2, key: 'app.yaml', before: '(old line 2)', after: '(new line 2)', isExact: false, lines: [2] },
  ]);
});

test('a removal is timed when it is seen, and a reply that was overtaken changes nothing', () => {
  const read = reader();
  read(1, { a: '1', b: '2' });
  const removal = [{ at: 9000, key: 'b', before: '2', isExact: true }];
  expect(read(3, { a: '1' }, 'settings', 1)).toEqual(removal);
  expect(read(2, { a: '1', b: '2' })).toEqual(removal);
});

test('long values, old changes and old ConfigMaps are not kept', () => {
  const read = reader();
  read(1, { big: 'x'.repeat(20_000) });
  expect(read(2, { big: 'y'.repeat(20_000) })).toMatchObject([
    { before: '(not kept)', after: '(not kept)', isExact: false },
  ]);
  for (let version = 3; version < 40; version++) read(version, { a: `${version}` });
  expect(read(40, { a: 'last' })).toHaveLength(20);
  for (let index = 0; index < MAX_CONFIG_MAPS; index++) read(1, {}, `other-${index}`);
  expect(read(41, { a: 'again' })).toEqual([]);
});
