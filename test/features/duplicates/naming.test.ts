import { describe, expect, it } from 'vitest';
import { parseSchemaName } from '../../../src/features/duplicates/naming/schema-name.js';
import { splitTableName } from '../../../src/features/duplicates/naming/table-name.js';
import { splitWords, stemOf } from '../../../src/features/duplicates/naming/words.js';
import {
  areCompatible,
  familyOf,
} from '../../../src/features/duplicates/weighted/type-families.js';

describe('words', () => {
  it.each([
    ['order_id', 'order id'],
    ['OrderID', 'order id'],
    ['HTTPStatus2', 'http status 2'],
    ['userIDs', 'user ids'],
    ['Größe-cm', 'größe cm'],
    ['顧客_番号', '顧客 番号'],
    ['%', '%'],
  ])('splits %s', (name, words) => {
    expect(splitWords(name).join(' ')).toBe(words);
  });

  it.each([
    'order orders',
    'country countries',
    'movie movies',
    'address addresses',
    'status statuses',
    'cache caches',
    'warehouse warehouses',
    'sku skus',
    'person people',
  ])('gives %s one stem', (pair) => {
    expect(new Set(pair.split(' ').map(stemOf)).size).toBe(1);
  });
});

describe("a table's name", () => {
  it.each([
    ['stg_orders', 'orders', null, null],
    ['orders_backup_before_move', 'orders', null, 'backup'],
    ['orders_pre_migration', 'orders', null, 'backup'],
    ['orders_pre_tax', 'orders pre tax', null, null],
    ['orders_jira4821', 'orders', null, 'backup'],
    ['kunder_säkerhetskopia', 'kunder', null, 'backup'],
    ['copy_of_orders', 'orders', null, 'copy'],
    ['orders_old2', 'orders', '2', 'copy'],
    ['ventas_archivo', 'ventas', null, 'archive'],
    ['ab_test_results', 'ab results', null, null],
    ['tmp_orders', 'orders', null, 'scratch'],
    ['orders_temp', 'orders', null, 'trial'],
    ['orders_v2', 'orders', null, 'version'],
    ['events_20240131', 'events', '20240131', null],
    ['sales_2024_q1_eu', 'sales eu', '2024_q_1', null],
    ['level_3_files', 'level 3 files', null, null],
    ['backup', 'backup', null, null],
    ['2024', '2024', null, null],
  ])('reads %s', (name, subject, serial, mark) => {
    const marks = mark ? [{ kind: mark }] : [];

    expect(splitTableName(name)).toMatchObject({ subject: subject.split(' '), serial, marks });
  });
});

describe("a table's place", () => {
  it.each([
    ['acme_dev', 'sales', { environment: 'dev', tier: null, marks: [] }],
    ['acme', 'sales_uat', { environment: 'uat' }],
    ['non_prod', 'sales', { environment: 'dev' }],
    ['staging', 'sales', { environment: 'staging' }],
    ['acme', 'staging', { environment: 'prod', marks: [] }],
    ['devices', 'goldfish', { environment: 'prod', tier: null }],
    ['acme', 'sales_silver', { tier: 'silver', subject: ['sales'] }],
    ['sandbox', 'team', { marks: [{ kind: 'scratch' }] }],
    ['acme', 'dbt_cloud_pr_12_345', { marks: [{ kind: 'scratch' }] }],
    ['acme', 'sales_before_move', { subject: ['sales'], marks: [{ kind: 'backup' }] }],
  ])('reads %s.%s', (catalog, schema, expected) => {
    expect(parseSchemaName({ catalog, schema })).toMatchObject(expected);
  });
});

describe('type families', () => {
  it.each([
    ['decimal(10,2)', 'double', true],
    ['varchar(5)', 'STRING', true],
    ['smallint', 'int', true],
    ['timestamp_ntz', 'date', true],
    ['array<int>', 'array< bigint >', true],
    ['struct<a:int,b:string>', 'struct<B:varchar(9),A:long>', true],
    ['variant', 'map<string,int>', true],
    ['interval day', 'int', false],
    ['array<int>', 'array<string>', false],
    ['array<int>', 'int', false],
    ['struct<a:int>', 'struct<b:int>', false],
  ])('%s and %s: %s', (a, b, expected) => {
    expect(areCompatible(familyOf(a), familyOf(b))).toBe(expected);
  });
});
