import { expect, test } from 'vitest';
import { allPatterns, allWordings, patternsIn } from '../../../../src/core/patterns/message-pattern';
import { joinWordings } from '../../../../src/core/patterns/wording';
import { RULES } from '../../../../src/core/rules/registry';

test('each wording matches its sample, and the scanner finds its pattern there', () => {
  // Loading the rules declares their patterns.
  expect(RULES).not.toHaveLength(0);
  const rows = [...allWordings()].flatMap(([pattern, own]) => own.map((row) => ({ pattern, row })));
  expect(rows).not.toHaveLength(0);
  const missed = rows.filter(
    ({ pattern, row: [, own, sample] }) =>
      !own.test(sample) ||
      allPatterns().some((each) => each === pattern && !patternsIn(sample)?.patterns.includes(each)),
  );
  expect(missed.map(({ row }) => row)).toEqual([]);
});

test('joined rows match leftmost first, and keep their flags and groups', () => {
  const joined = joinWordings([
    ['one', /no (\w+)/i, 'no disk'],
    ['other', /lost (\w+)/i, 'lost lease'],
  ]);
  expect([...joined.exec('Lost lease, no disk')!]).toEqual(['Lost lease', undefined, 'lease']);
});

test('rows whose flags differ are refused', () => {
  const join = () =>
    joinWordings([
      ['one', /no disk/i, 'no disk'],
      ['other', /lost lease/, 'lost lease'],
    ]);
  expect(join).toThrow('same flags');
});
