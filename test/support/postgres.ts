import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll } from 'vitest';
import which from 'which';
import { freePort } from '../../src/temporal/ports.js';
import { createCertificate } from './certificate.js';
import { execute, fromCondaForge } from './programs.js';
import { makeFolder, removeFolder, until } from './scratch.js';

export const PASSWORD = 'pg-marker-3e8a';

const DEBIAN_VERSIONS = '/usr/lib/postgresql';

/** PostgreSQL refuses to run as root. */
const OWNER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

async function findPrograms() {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [];
  const initdb =
    (await which('initdb', { nothrow: true })) ??
    versions.map((version) => join(DEBIAN_VERSIONS, version, 'bin', 'initdb')).find(existsSync);

  return initdb ? dirname(initdb) : join(await fromCondaForge('postgresql', 'postgresql'), 'bin');
}

/** One real PostgreSQL, with a password and TLS, for all the tests of a file. */
export function usePostgres() {
  const folder = makeFolder();
  const data = join(folder, 'data');
  let programs;
  let server;

  const postgres = {
    urlOf: (database) => `postgres://lakemap:${PASSWORD}@127.0.0.1:${postgres.port}/${database}`,

    async query(text) {
      const client = new pg.Client(postgres.urlOf('postgres'));

      try {
        await client.connect();

        return (await client.query(text)).rows;
      } finally {
        await client.end();
      }
    },

    /** Its collation is not byte order, as on most servers, so that a query that relies on it shows. */
    async newDatabase() {
      const name = `store_${randomUUID().replaceAll('-', '')}`;
      await postgres.query(
        `create database ${name} template template0 locale_provider icu icu_locale 'en-US'`,
      );

      return postgres.urlOf(name);
    },

    async start() {
      const settings = {
        listen_addresses: '127.0.0.1',
        unix_socket_directories: '',
        port: postgres.port,
        fsync: 'off',
        ssl: 'on',
        ssl_cert_file: postgres.certificate.certPath,
        ssl_key_file: postgres.certificate.keyPath,
      };
      const args = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);

      server = spawn(join(programs, 'postgres'), ['-D', data, ...args], {
        ...OWNER,
        cwd: folder,
        stdio: 'ignore',
      });
      await until('PostgreSQL answers', () => postgres.query('select 1').catch(() => false));
    },

    /** Without a shutdown checkpoint, as in a crash. */
    async stop() {
      if (server?.exitCode === null && server.kill('SIGQUIT')) await once(server, 'exit');
    },
  };

  beforeAll(async () => {
    const passwordFile = join(folder, 'password');

    programs = await findPrograms();
    postgres.port = await freePort();
    postgres.certificate = await createCertificate(folder);
    writeFileSync(passwordFile, PASSWORD);

    for (const path of OWNER ? [folder, postgres.certificate.keyPath] : []) {
      chownSync(path, OWNER.uid, OWNER.gid);
    }

    await execute(
      join(programs, 'initdb'),
      [
        ...['--pgdata', data, '--username', 'lakemap', '--pwfile', passwordFile],
        ...['--auth', 'scram-sha-256', '--encoding', 'UTF8', '--no-locale', '--no-sync'],
      ],
      { ...OWNER, cwd: folder },
    );
    await postgres.start();
  });

  afterAll(async () => {
    await postgres.stop();
    removeFolder(folder);
  });

  return postgres;
}
