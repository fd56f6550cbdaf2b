import { expect, test } from 'vitest';
import { readYaml } from '../../../../src/core/parse/manifests';

const TEXT = `kind: A
base: &base { image: "web:1" }
spec:
  <<: *base
  since: 2026-01-01
  paused: yes
  ports:
    - port: 80
---
kind: List
items:
  - kind: B
---
kind: [C
`;

test.for([TEXT, `\ufeff${TEXT.replaceAll('\n', '\r\n')}`])(
  'each field has its place, however the file was saved',
  (text) => {
    const { documents, errors } = readYaml(text);
    const place = (index: number, ...path: (string | number)[]) => {
      const { range, isExact } = documents[index].placeOf(path);
      return `${range.line}:${range.column}-${range.endColumn} ${isExact}`;
    };
    expect(documents.map(({ value }) => value.spec ?? value)).toEqual([
      { image: 'web:1', since: '2026-01-01', paused: true, ports: [{ port: 80 }] },
      { kind: 'B' },
    ]);
    expect([
      place(0, 'spec', 'image'),
      place(0, 'spec', 'ports', 0, 'port'),
      place(0, 'spec', 'absent'),
      place(1, 'kind'),
    ]).toEqual(['2:22-29 true', '8:13-15 true', '3:1-5 false', '12:11-12 true']);
    expect(errors.map(({ range }) => range.line)).toEqual([15]);
  },
);
