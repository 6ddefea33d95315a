import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { once } from 'es-toolkit/function';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../src/files/private-files.js';
import { writeMeta } from '../../src/store/meta.js';
import { openStore, sqlitePath } from '../../src/store/store.js';
import { makeFolder, removeFolder } from './scratch.js';

const emptyStore = once(async () => {
  const home = makeFolder();
  await (await openStore({ home })).close();

  const bytes = readFileSync(sqlitePath(home));
  removeFolder(home);

  return bytes;
});

/** A new SQLite store is a copy of an empty one, which saves running the migrations each time. */
export async function openTestStore(home, url) {
  if (url !== undefined || existsSync(sqlitePath(home))) return openStore({ home, url });

  const bytes = await emptyStore();
  mkdirSync(home, { recursive: true, mode: PRIVATE_FOLDER });
  writeFileSync(sqlitePath(home), bytes, { mode: PRIVATE_FILE, flag: 'wx' });

  const store = { ...(await openStore({ home })), id: randomUUID() };
  await writeMeta(store.db, 'store_id', store.id);

  return store;
}
