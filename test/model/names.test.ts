import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { dataSetFolder, enclosingLocations, normaliseLocation } from '../../src/model/locations.js';
import { fullName, keyOf, parseTableName } from '../../src/model/names.js';

describe('names', () => {
  test('any three parts survive being written and read', () => {
    const part = fc.string({ minLength: 1, unit: fc.constantFrom(...'aB.` -"é') });

    fc.assert(
      fc.property(fc.record({ catalog: part, schema: part, table: part }), (name) => {
        expect(parseTableName(fullName(name))).toEqual({ ...name });
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test('only a part that needs backticks gets them, and case does not count', () => {
    expect(keyOf({ catalog: 'EU-prod', schema: 'a.b', table: 'T' })).toBe('eu-prod.`a.b`.t');
  });

  test.each(['a.b', 'a.b.c.d', 'a..c', 'a.b.', '`a.b.c', '`a`b.c.d', ''])(
    '%j is no table name',
    (text) => {
      expect(parseTableName(text)).toBeUndefined();
    },
  );
});

describe('locations', () => {
  test.each([
    ['s3a://lake/Leads//', 's3://lake/Leads'],
    ['S3N://LAKE/', 's3://lake'],
    ['abfs://box@acct.dfs.core.windows.net/x', 'abfss://box@acct.dfs.core.windows.net/x'],
    [' dbfs:/mnt/Raw/ ', 'dbfs:/mnt/Raw'],
    ['/Volumes/c/s/v/', '/Volumes/c/s/v'],
  ])('%j is %s', (written, normalised) => {
    expect(normaliseLocation(written)).toBe(normalised);
  });

  test('are enclosed by whole folders only', () => {
    expect(enclosingLocations('s3://l/ab/c')).toEqual(['s3://l/ab/c', 's3://l/ab', 's3://l']);
    expect(enclosingLocations('/a/b')).toEqual(['/a/b', '/a']);
  });

  test.each([
    ['s3://l/a/*.json', 's3://l/a'],
    ['s3://l/a/y=1/m=2/part.parquet', 's3://l/a'],
    ['s3://l/a/file.csv', 's3://l/a/file.csv'],
  ])('%s reads the data set %s', (path, folder) => {
    expect(dataSetFolder(path)).toBe(folder);
  });
});
