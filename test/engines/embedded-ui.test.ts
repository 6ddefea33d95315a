import { expect, onTestFinished, test } from 'vitest';
import { createWorker } from '../../src/embedding/index.js';
import { findEmbeddedServer, joinEmbeddedServer } from '../../src/temporal/embedded.js';
import { isListening } from '../../src/temporal/ports.js';
import { estateOf } from '../support/estates.js';
import { embeddedServerOf } from '../support/processes.js';
import { Project } from '../support/project.js';

test('a worker that has a token switches off the UI of the server that it finds, for everyone', async () => {
  const project = new Project({ LAKEMAP_ACCESS_TOKEN: 'dummy-token' }).writeExport(estateOf());
  const { configFile: config, home, env } = project;
  const server = embeddedServerOf(project);
  onTestFinished(() => server.stop());

  const first = await joinEmbeddedServer({ home, env, wantsUi: true, announce() {} });
  onTestFinished(first.leave);
  expect(first.uiUrl).toBeDefined();

  const worker = await createWorker({ config, home, env, log: { write() {} } });
  onTestFinished(() => worker.stop());

  expect(findEmbeddedServer(home)).toEqual({ address: first.address, uiUrl: undefined });
  expect(await isListening(server.running().uiPort)).toBe(false);

  const later = await joinEmbeddedServer({ home, env, wantsUi: true, announce() {} });
  onTestFinished(later.leave);
  expect(later.uiUrl).toBeUndefined();
});
