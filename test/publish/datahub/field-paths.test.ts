import { describe, expect, it } from 'vitest';
import { hiveFields, plainPath } from '../../../src/publish/datahub/field-paths.js';

const fieldsOf = (type: string) => hiveFields({ name: 'c', type, isNullable: true });
const pathsOf = (type: string) => fieldsOf(type).map(({ fieldPath }) => fieldPath);

describe('the schema fields of a Hive type', () => {
  it('lists a column and then what it holds, each with its own text', () => {
    const fields = fieldsOf('array<struct<id: bigint, at: map<string, date>>>');
    const root = '[version=2.0].[type=struct].[type=array].[type=struct].c';

    expect(fields.map(({ fieldPath, nativeDataType }) => [fieldPath, nativeDataType])).toEqual([
      [root, 'array<struct<id: bigint, at: map<string, date>>>'],
      [`${root}.[type=long].id`, 'bigint'],
      [`${root}.[type=map].[type=int].at`, 'map<string, date>'],
    ]);
  });

  it('puts the comment on the column alone', () => {
    const fields = hiveFields({
      name: 'c',
      type: 'struct<a:int>',
      description: 'Why',
      isNullable: true,
    });

    expect(fields.map(({ description }) => description)).toEqual(['Why', undefined]);
  });

  it('gives a repeated path once', () => {
    expect(pathsOf('struct<a:int,a:int>')).toHaveLength(2);
  });

  it.each([
    'struct<>',
    'struct<a>',
    'array<int',
    'map<int>',
    'array<int,int>',
    `${'array<'.repeat(500)}int${'>'.repeat(500)}`,
  ])('keeps a column of a malformed type, under its plain name: %#', (type) => {
    expect(pathsOf(type)).toEqual(['c']);
  });

  it('turns a path back into the dotted name', () => {
    expect(pathsOf('array<struct<a:int>>').map(plainPath)).toEqual(['c', 'c.a']);
  });
});
