import { describe, expect, test } from 'vitest';
import { literal } from '../../../src/duckdb/quoting.js';
import { badValueIn, cellText, convert } from '../../../src/sources/export/unity/conversions.js';
import { openDuckDb } from '../../support/system-tables.js';

const { connection } = await openDuckDb();
const REFUSED = Symbol('refused');

async function read(text, type, dateOrder = 'unknown') {
  const value = convert('cell', type, dateOrder);

  try {
    const reader = await connection.runAndReadAll(
      `SELECT ${value} FROM (SELECT unnest([${cellText(literal(text), type, true)}]) AS cell)`,
    );

    return reader.getRowsJS()[0][0];
  } catch (error) {
    expect(badValueIn(error)).toEqual({ column: 'cell', text });

    return REFUSED;
  }
}

describe('a time', () => {
  test.each([
    ['2026-01-31T09:30:00Z', '09:30:00'],
    ['2026-01-31t09:30z', '09:30:00'],
    [' 2026-01-31 09:30:00.123456 ', '09:30:00.123'],
    ['2026-01-31 09:30:00,123', '09:30:00.123'],
    ['2026-01-31 09:30:00.123 +0000', '09:30:00.123'],
    ['2026-01-31T11:30:00.000+02:00', '09:30:00'],
    ['2026-01-31 04:30 -05:00', '09:30:00'],
    ['2026-01-31 09:30:00 UTC', '09:30:00'],
    ['2026-01-31 09:30:00 +0000 UTC', '09:30:00'],
    ['2026-01-31 11:30:00 GMT+2', '09:30:00'],
    ['2026-01-31 10:30:00 Europe/Paris', '09:30:00'],
    ['2026-01-31', '00:00:00'],
    ['2026/1/31 9:30', '09:30:00'],
    ['2026-01-31 9:30:00 PM', '21:30:00'],
    ['31.01.2026 09:30', '09:30:00'],
    ['31.01.26', '00:00:00'],
    ['31-Jan-26', '00:00:00'],
    ['31-Oct-26', undefined, '2026-10-31T00:00:00Z'],
    ['31 January 2026 12:05 am', '00:05:00'],
    ['Jan 31, 2026, 12:05\u202fPM', '12:05:00'],
    ['1/1/2026', undefined, '2026-01-01T00:00:00Z'],
    ['46053.39583', '09:30:00'],
    ['1769851800', '09:30:00'],
    ['1769851800123', '09:30:00.123'],
  ])('is read from %s', async (text, clock, instant = `2026-01-31T${clock}Z`) => {
    expect(await read(text, 'timestamp')).toEqual(new Date(instant));
  });

  test.each([
    ['3/4/2026 9:30', 'month', '2026-03-04T09:30Z'],
    ['3/4/26 9:30 PM', 'month', '2026-03-04T21:30Z'],
    ['03/04/2026 09:30:00', 'day', '2026-04-03T09:30Z'],
    ['03-04-2026', 'day', '2026-04-03T00:00Z'],
  ])('is read from %s where the %s comes first', async (text, order, instant) => {
    expect(await read(text, 'timestamp', order)).toEqual(new Date(instant));
  });

  test.each([
    '03/04/2026',
    '26-01-31',
    '2026-02-30',
    '2026-01-31T09:3',
    '2026-01-31 25:00',
    '2026-01-31 13:00 AM',
    '2026-01-31 09:30:00 IST',
    '2026-01-31 09:30:00 Europe/Nowhere',
    '30:00.1',
    '1.76985E+12',
    '########',
  ])('is not guessed from %s', async (text) => {
    expect(await read(text, 'timestamp')).toBe(REFUSED);
  });
});

test.each([
  ['TRUE', 'False'],
  ['YES', 'NO'],
  ['y', 'N'],
  ['t', 'f'],
  ['1', '0'],
  ['WAHR', 'FALSCH'],
])('%s and %s are booleans, and say whether a column is nullable', async (yes, no) => {
  expect([await read(yes, 'boolean'), await read(no, 'boolean')]).toEqual([true, false]);
  expect([await read(yes, 'flag'), await read(no, 'flag')]).toEqual(['YES', 'NO']);
});

test.each([
  ['int', '3.0', 3],
  ['int', ' null', null],
  ['int', '1.5', REFUSED],
  ['int', '1.000', REFUSED],
  ['bigint', '1,23457E+11', 123457000000n],
  ['bigint', '1.000', REFUSED],
  ['double', '-0,125', -0.125],
  ['double', '0E-18', 0],
  ['double', '1,234.5', REFUSED],
  ['double', 'NaN', REFUSED],
  ['flag', 'maybe', REFUSED],
  ['string', '007', '007'],
])('as %s, %j is %s', async (type, text, value) => {
  expect(await read(text, type)).toBe(value);
});

test.each([
  ['19,818,086,400', 19818086400n],
  ['19.818.086.400', 19818086400n],
  ['19\u202f818', 19818n],
  ['19,818', REFUSED],
  ['19,818.086', REFUSED],
])('the size %s is %s', async (text, size) => {
  expect(await read(text, 'bigint')).toBe(size);
});
