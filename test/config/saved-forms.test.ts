import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findConfigFile, loadConfig } from '../../src/config/config.js';
import { isolatedEnv, scratchFolder } from '../support/scratch.js';

const YAML = `sources:
  - name: lake
    type: glue
    config:
      aws_region: eu-west-1
      catalog_id: 012345678901  # Zoë's
      table_pattern:
        deny:
          - café.*
`;

const SOURCE = {
  name: 'lake',
  type: 'glue',
  config: {
    aws_region: 'eu-west-1',
    catalog_id: '012345678901',
    table_pattern: { deny: ['café.*'] },
  },
};

const TOML = `[[sources]]
name = "lake"
type = "glue"
config = { aws_region = "eu-west-1", catalog_id = "012345678901", table_pattern.deny = ["café.*"] }
`;

const env = isolatedEnv();

const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

function load(content, name = 'lakemap.yml') {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);

  return loadConfig(findConfigFile(path, env));
}

test('an unquoted account id keeps its leading zero', () => {
  expect(JSON.stringify(load(YAML).sources)).toContain('"catalogId":"012345678901"');
});

test.each([
  ['CRLF and a byte-order mark', `\ufeff${YAML.replaceAll('\n', '\r\n')}`],
  ['CR alone', YAML.replaceAll('\n', '\r')],
  ['UTF-16', utf16(YAML)],
  ['big-endian UTF-16', utf16(YAML).swap16()],
  ['tabs for every indent', YAML.replace(/^ +/gm, (spaces) => '\t'.repeat(spaces.length / 2))],
  ['a tab, then spaces', YAML.replace(/^ {2}/gm, '\t')],
  ['no-break spaces from a web page', YAML.replace(/ (?!#)/g, '\u00a0').replace('1\u00a0', '1')],
  ['tabs after colons', YAML.replaceAll(': ', ':\t')],
  ['JSON with tabs', JSON.stringify({ sources: [SOURCE] }, null, '\t'), 'lakemap.json'],
  ['TOML in UTF-16', utf16(TOML), 'lakemap.toml'],
])('a config is the same with %s', (_, content, name) => {
  const { sources, warnings } = load(content, name);

  expect(JSON.stringify(sources)).toBe(JSON.stringify(load(YAML).sources));
  expect(warnings).toEqual([]);
});

test.each([
  ['line 10, column 7: aws_region is already given on line 5.', `${YAML}      aws_region: x`],
  ['line 2, column 1: name is already given on line 1.', '{"name": "a",\n"name": "b"}', 'a.json'],
  ['line 5, column 1: trying to redefine', `${TOML}name = "again"`, 'a.toml'],
  ['is not valid UTF-8. Save it as UTF-8.', Buffer.from(YAML, 'latin1')],
  ['is larger than 2 MB', `${YAML}#${'x'.repeat(2 * 1024 * 1024)}`],
  ['is nested more than 50 levels deep', `sources: ${'['.repeat(1_000_000)}`],
  ['is nested more than 50 levels deep', `sources:\n${'- '.repeat(500_000)}`],
  ['is nested more than 50 levels deep', 'sources: &itself [*itself]'],
  ['is nested more than 50 levels deep', `${'a.'.repeat(50_000)}a = 1`, 'a.toml'],
  ['excessively nested', `a = ${'['.repeat(1_000_000)}`, 'a.toml'],
])('a config is refused: %s', (message, content, name) => {
  expect(() => load(content, name)).toThrow(message);
});
