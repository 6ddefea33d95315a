import { expect, test } from 'vitest';
import { sensitiveTagTest } from '../../../src/features/exposure/sensitive-tags.js';

function matching(patterns, tags) {
  const isSensitive = sensitiveTagTest(patterns);

  return tags.filter((text) => {
    const [name, value = null] = text.split('=');

    return isSensitive({ name, value });
  });
}

const SENSITIVE = [
  ...[
    'class.us_ssn',
    'PII',
    'pii=passport_no',
    'contains_pii=true',
    'isPII=yes',
    'data_class=PHI',
    'gdpr=art9',
  ],
  ...['sensitivity=high', 'classification=Confidential', 'semantic_type=email', 'personal_data'],
  ...['personenbezogen=ja', 'données=personnelles'],
];

const ORDINARY = [
  ...[
    'pii=false',
    'pii=none',
    'non_pii',
    'pii_free',
    'classification=non-pii',
    'sensitivity=public',
  ],
  ...[
    'sensitivity=low',
    'owner=personal-banking',
    'pii_reviewed=true',
    'unit=eur',
    'shipping',
    'classic',
  ],
  ...['channel=email_sent', 'priority=high', 'graphics'],
];

test('the defaults know the usual words for personal data, and their denials', () => {
  expect(matching(undefined, [...SENSITIVE, ...ORDINARY])).toEqual(SENSITIVE);
});

test.each([
  [['class.*'], ['class.name', 'CLASS.url=x']],
  [['level'], ['level=3', 'level=phi']],
  [['level=p*', 'x'], ['level=phi']],
  [['*=no'], ['level=no']],
  [[], []],
])('%j takes the place of the defaults', (patterns, expected) => {
  const tags = ['class.name', 'CLASS.url=x', 'classy', 'level=3', 'level=phi', 'level=no', 'pii'];

  expect(matching(patterns, tags)).toEqual(expected);
});
