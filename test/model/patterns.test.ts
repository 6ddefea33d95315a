import { expect, test } from 'vitest';
import { ALLOW_ALL, compileAllowDeny } from '../../src/model/patterns.js';

test.each([
  [{ allow: ['ops'] }, 'OPS_2', 'admitted'],
  [{ allow: ['x|ops'] }, 'devops', 'unlisted'],
  [{ allow: [] }, 'ops', 'unlisted'],
  [{ allow: ['ops'], deny: ['ops_'] }, 'ops_2', 'denied'],
  [{ allow: ['ops'], ignoreCase: false }, 'OPS', 'unlisted'],
  [{ allow: ['(?i)ops'], ignoreCase: false }, 'OPS', 'admitted'],
  [{ allow: ['\\Aops\\Z'] }, 'ops', 'admitted'],
  [{ allow: ['\\Aops\\Z'] }, 'opsZ', 'unlisted'],
  [{ allow: ['(?P<env>\\w+)\\.(?P=env)'] }, 'dev.dev', 'admitted'],
  [{ allow: ['eu\\-prod'] }, 'eu-prod', 'admitted'],
])('%j finds %s %s', (pattern, value, verdict) => {
  expect(compileAllowDeny({ ...ALLOW_ALL, ...pattern })(value)).toBe(verdict);
});
