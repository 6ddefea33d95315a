import { test } from 'vitest';
import { expectDamageNamedBy } from '../store/damaged-page.js';
import { describeCrashLoop } from '../store/store-suite.js';
import { Project } from '../support/project.js';

describeCrashLoop(() => new Project());

test('a harvest names a damaged page of the store, and does not advise running again', () =>
  expectDamageNamedBy('harvest'));
