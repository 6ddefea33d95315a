import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readProfile } from '../../src/sources/databricks/config/profile.js';
import { scratchFolder } from '../support/scratch.js';

test.each([
  'client_secret = a#1;b=',
  'client_secret = a#1;b=  # rotated in May',
  'client_secret = "a#1;b="',
  'CLIENT_SECRET=a#1;b=',
  '#client_secret = old\r\n  Client_Secret = a#1;b=\r\n;client_secret = older',
])('a profile with %j gives the whole secret', (lines) => {
  const file = join(scratchFolder(), 'databrickscfg');
  writeFileSync(file, `[prod.eu]\n${lines}\n`);

  expect(readProfile('prod.eu', { DATABRICKS_CONFIG_FILE: file }).client_secret).toBe('a#1;b=');
});
