import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { COLUMNS, estateOf } from './estates.js';

/** Each is a credential, and is masked whatever the config says. */
export const CREDENTIALS = {
  awsKey: 'marker-aws-key',
  aesKey: 'marker-aes-key',
  connection: 'marker-connection',
  jdbc: 'marker-jdbc',
  signature: 'marker-signature',
  salt: 'marker-salt',
  storage: 'marker-storage',
  comment: 'marker-comment',
  metricView: 'marker-metric-view',
};

/** Each is a literal of a past statement. */
export const LITERALS = { email: 'marker@example.org', ssn: '000-12-3456', note: 'marker-note' };

export const SECRETS = Object.values({ ...CREDENTIALS, ...LITERALS });

/** An estate with a secret in every kind of text that Unity Catalog holds. */
export function leakyEstate() {
  const { awsKey, aesKey, connection, jdbc, signature, salt, storage, comment, metricView } =
    CREDENTIALS;

  return estateOf('c.s.people', 'c.s.export', 'c.s.feed', 'c.s.audience')
    .table('c.s.files', COLUMNS, { path: `s3://id:${storage}@lake/files` })
    .table('c.s.same_files', COLUMNS, { path: `s3://id:${storage}@lake/files` })
    .table('c.s.remote', COLUMNS, {
      comment: `From jdbc:mysql://db/shop?password=${comment}`,
      columnComments: { note: `api_key=${comment}` },
    })
    .tag('c.s.remote', 'db_password', comment)
    .table('c.s.hashed', ['id bigint', 'note string'], {
      view: `SELECT id, sha2(concat(note, '${salt}'), 256) AS note FROM c.s.people WHERE note <> 'logic'`,
    })
    .table('c.s.metrics', ['who string'], {
      type: 'METRIC_VIEW',
      view: `version: 1.1\nsource: c.s.people\ndimensions:\n  - name: who\n    expr: md5(note || '${metricView}')\n`,
    })
    .event('c.s.people', 'c.s.export', {
      sql: `INSERT INTO c.s.export SELECT id, amount, aes_encrypt(note, '${aesKey}') FROM c.s.people WHERE note <> '${LITERALS.email}'`,
      columns: [['note', 'note']],
    })
    .event(`abfss://drop@acct.example/feed.csv?sig=${signature}`, 'c.s.feed', {
      sql: `COPY INTO c.s.feed FROM 'abfss://drop@acct.example/feed.csv?sig=${signature}' WITH (CREDENTIAL (AWS_SECRET_KEY = '${awsKey}'))`,
    })
    .event('c.s.feed', `s3://id:${storage}@out/feed`)
    .statement(`INSERT INTO c.s.audience SELECT * FROM c.s.people -- ${LITERALS.note}`)
    .statement(`SELECT amount FROM c.s.people WHERE note = '${LITERALS.ssn}'`)
    .statement(`CREATE CONNECTION pg TYPE postgresql OPTIONS (password '${connection}')`)
    .statement(
      `CREATE TABLE c.s.remote USING jdbc OPTIONS (url 'jdbc:mysql://etl:${jdbc}@db/shop')`,
    );
}

export function secretsIn(text, secrets = SECRETS) {
  return secrets.filter((secret) => text.includes(secret));
}

/** Every byte of every file under a folder. */
export function bytesUnder(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((path) => join(folder, path));

  return Buffer.concat(
    paths.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path)),
  );
}
