import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatDataType, parseDataType, tidyTypeText } from '../../src/model/data-types.js';

const scalar = (text) => ({ kind: 'scalar', text });

const { type: anyType } = fc.letrec((tie) => ({
  type: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom('int', 'decimal(10,2)', 'interval day to second').map(scalar),
    fc.record({ kind: fc.constant('array'), element: tie('type') }),
    fc.record({ kind: fc.constant('map'), key: tie('type'), value: tie('type') }),
    fc.record({
      kind: fc.constant('struct'),
      fields: fc.array(
        fc.record({
          name: fc.string({ minLength: 1, unit: fc.constantFrom(...'a:,<> `') }),
          type: tie('type'),
        }),
        { maxLength: 3 },
      ),
    }),
  ),
}));

test('any type survives being written and read', () => {
  fc.assert(
    fc.property(anyType, (type) => {
      expect(parseDataType(formatDataType(type))).toEqual(type);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('any text parses to something', () => {
  const unit = fc.constantFrom('struct<', 'array<', 'map<', '>', ',', ':', '`', "'", ' ', 'a', '(');

  fc.assert(
    fc.property(fc.string({ unit }), (text) =>
      ['scalar', 'array', 'map', 'struct'].includes(parseDataType(text).kind),
    ),
    { seed: 1, numRuns: 2000 },
  );
});

test.each([
  [
    "struct<a: int NOT NULL COMMENT 'x: <y>, z', b: struct<c:int NOT NULL>>",
    'struct<a:int,b:struct<c:int>>',
  ],
  ['STRUCT<a INT, b ARRAY<STRING>>', 'struct<a:INT,b:array<STRING>>'],
  ['map < string , decimal( 10, 2 ) >', 'map<string,decimal(10,2)>'],
  ['struct', 'struct<>'],
  ['array<int', 'array<int'],
])('%s reads as %s', (text, canonical) => {
  expect(formatDataType(parseDataType(text))).toBe(canonical);
});

test('tidying leaves quoted names alone', () => {
  expect(tidyTypeText('struct < `a ,  b` : int >')).toBe('struct<`a ,  b`:int>');
});

test('absurd nesting does not overflow the stack', () => {
  expect(parseDataType(`${'array<'.repeat(5000)}int${'>'.repeat(5000)}`).kind).toBe('array');
});
