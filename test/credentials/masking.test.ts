import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { maskCredentials } from '../../src/credentials/mask-credentials.js';

/** In each case, what stands between « and » is masked, and nothing else. */
const written = (text) => text.replace(/[«»]/g, '');
const masked = (text) => text.replace(/«[^»]*»/g, '*****');

// Built from parts, so that no scanner takes this file for a leak.
const TOKENS = [
  `AKIA${'FAKE'.repeat(4)}`,
  `dapi${'0f'.repeat(16)}-2`,
  `ghp_${'Fake'.repeat(9)}`,
  `xoxb-${'0'.repeat(12)}-fake`,
  `sk-proj-${'Fake'.repeat(8)}`,
  `AIza${'f'.repeat(35)}`,
  `abc8Q~${'f'.repeat(34)}`,
  `eyJ${'fake'.repeat(4)}.eyJ${'fake'.repeat(4)}.fake`,
  ['-----BEGIN', 'PRIVATE KEY-----\nZmFrZQ==\n-----END', 'PRIVATE KEY-----'].join(' '),
];

describe('in text', () => {
  test.each([
    'postgres://u:«p@ss»@h/db',
    'postgresql://u:«ab/cd»@h/db',
    'jdbc:oracle:thin:scott/«tiger»@h',
    'jdbc:teradata://h/PASSWORD=«hunter2»',
    's3a://KEY:«12/b/c»@bucket/a',
    'https://h/c?sv=1&sig=«a%2B»&sp=r',
    'https://b.s3.example/k?X-Amz-Security-Token=«abc»&X-Amz-Signature=«0f0f»',
    'https://f.example/api?code=«0123456789abcdefgh»',
    'h;PWD=«{a;b}»;user=x',
    'h;AccountKey=«ab+c/d==»;EndpointSuffix=x',
    'h?password=«a%20b»&ssl=true',
    'user = x; password = «hunter2»',
    'password: «hunter2»\nuser: x',
    'Authorization: Bearer «a.b-c»',
    'run --db-password «hunter2» --quick',
    '{"password": "«a \\" b»", "user": "x"}',
    '{\\"client_secret\\":\\"«abc»\\"}',
    ".option('secret_key', '«abc»').option('user', 'x')",
    'url = "jdbc:mysql://h/d?password=«abc»"',
    "password_prod = '«abc»'",
    'spark.conf.set(\n    "fs.s3a.secret.key",\n    "«abc»",\n)',
    '.option( "password", "«a\'bc»" )',
    '{"password":\n  "«abc»"}',
    '["--password", "«abc»"]',
    "os.environ['AWS_SECRET_ACCESS_KEY'] = '«abc»'",
    'Map("password" -> "«abc»")',
    'dbpwd = """«abc»"""',
    'password: str = f"«abc»"',
    'h;password=«a&bc!»;user=x',
    "It's made by sha2(concat(email, '«salt»'), 256), isn't it",
    ...TOKENS.map((token) => `Use «${token}» for now.`),
  ])('%s', (text) => {
    expect(maskCredentials(written(text))).toBe(masked(text));
  });

  test.each([
    'hdfs://node:8020/home/a@b',
    'abfss://box@account.dfs.core.windows.net/a',
    's3://lake/prices/token=ETH/day=1',
    's3://lake/events/has_password=0/part',
    's3://b/raw/sk-Slovakia-customer-orders/',
    's3://sk-production-data-lake-raw/a',
    'arn:aws:secretsmanager:eu-west-1:1:secret:prod-db',
    'select password, name from users',
    'Session token: the one that was issued last',
    "The user's password, hashed",
    '[("password", "string", "password", "string")]',
    '{"name":"password","type":"string"}',
    'password={{secrets/prod/db}} token_count=3 has_secret=true',
  ])('%s is left alone', (text) => {
    expect(maskCredentials(text)).toBe(text);
  });
});

describe('in SQL', () => {
  test.each([
    "SELECT r'C:\\tmp password=«hunter2»'",
    "COPY INTO t FROM 's3://b/f' WITH (CREDENTIAL (AWS_SECRET_KEY = '«a/b»', AWS_SESSION_TOKEN='«c»'))",
    "COPY INTO t FROM 'abfss://c@a/f?sv=1&sig=«abc»' WITH (ENCRYPTION (MASTER_KEY = '«k1»'))",
    "CREATE CONNECTION pg TYPE postgresql OPTIONS (user 'etl', password '«abc»')",
    "CREATE TABLE t USING jdbc OPTIONS ('url' 'jdbc:mysql://h/d?password=«abc»', 'pem_private_key' '«k1»')",
    "CREATE TABLE t TBLPROPERTIES (fs.azure.account.key.acct.dfs.core.windows.net = '«abc»')",
    "CREATE USER etl IDENTIFIED BY '«abc»'",
    'SELECT * FROM read_kafka(`kafka.sasl.jaas.config` => \'required password="«abc»";\')',
    "SELECT http_request(headers => map('Authorization', '«Basic abc»', 'Accept', 'text/csv'))",
    "SELECT concat('Pwd=', '«abc»'), 'Token=' || '«abc»'",
    "SELECT aes_encrypt(ssn, '«0123456789abcdef»', 'GCM') FROM t WHERE kind = 'a'",
    "SELECT try_aes_decrypt(unbase64(ssn), unhex('«0f0f»')) FROM t",
    "SELECT sha2(concat_ws('|', email, '«salt»'), 256), md5(email || '«salt»') FROM t",
    "WITH k AS (SELECT '«abc»' AS salt) SELECT md5(email || salt) FROM t, k",
    "DECLARE aes_key STRING DEFAULT '«abc»'",
    'SET fs.s3a.secret.key=«abc/d»',
    'USE c; SET fs.azure.account.key.a=«abc==»; SELECT * FROM a JOIN b ON a.token = b.token',
    "SELECT map('Ocp-Apim-Subscription-Key', '«abc»')",
    'SELECT 1 -- password=«abc»',
    'SELECT /* https://u:«abc»@h */ * FROM delta.`s3://id:«abc»@b/t`',
    "EXECUTE IMMEDIATE 'CREATE CONNECTION c OPTIONS (password ''«abc»'')'",
    `SELECT '«${TOKENS[1]}»'`,
  ])('%s', (sql) => {
    expect(maskCredentials({ sql: written(sql) })).toEqual({ sql: masked(sql) });
  });

  test.each([
    'SELECT * FROM a JOIN b ON a.token=b.token AND password = pwd',
    "SELECT concat('password=', pwd, ';x'), token || '-' || id FROM t",
    "SELECT CASE WHEN kind = 'password' THEN 'reset' END FROM t WHERE k IN ('token', 'card')",
    "SELECT * FROM token WHERE token.name = 'ETH' AND token_type = 'a' AND pass = 'Y'",
    "SELECT aes_decrypt(ssn, secret('prod', 'ssn')), md5(date_format(d, 'yyyy-MM')) FROM t",
    "TABLE IDENTIFIER('main.auth.access_token' || '_2024')",
    "TABLE IDENTIFIER(concat('main.auth.credentials', '_2024'))",
    'SELECT hash(id) % 100000 FROM t -- key',
  ])('%s is left alone', (sql) => {
    expect(maskCredentials({ sql })).toEqual({ sql });
  });

  test('a number can be a salt', () => {
    expect(maskCredentials({ sql: 'SELECT xxhash64(id, 918273645)' }).sql).toBe(
      "SELECT xxhash64(id, '*****')",
    );
  });

  test("double quotes make a string in Databricks' SQL, and a name in Trino's", () => {
    const definition = `SELECT "md5"("concat"("email", 'salt'))`;

    expect(maskCredentials({ definition, dialect: 'trino' }).definition).toBe(
      `SELECT "md5"("concat"("email", '*****'))`,
    );
    expect(maskCredentials({ sql: 'SELECT md5(a || "salt")' }).sql).toBe(
      "SELECT md5(a || '*****')",
    );
  });
});

describe('in a record', () => {
  test.each([
    'access_token_prod',
    'dbPassword',
    'fs.s3a.access.key',
    'es.net.http.auth.pass',
    'basic.auth.user.info',
    'pem_passphrase',
    'header.Authorization',
    'APIKEY',
    '--DBPASS',
    'db_pw',
    'spark.hadoop.fs.azure.sas.box.account.example',
  ])('the property %s is masked', (key) => {
    expect(maskCredentials({ properties: { [key]: 'abc' } }).properties).toEqual({
      [key]: '*****',
    });
  });

  test.each(['cache.bypass', 'checks.pass_rate', 'token_count', 'primary_key', 'secretary'])(
    'the property %s is not',
    (key) => {
      const record = { properties: { [key]: 'abc' } };

      expect(maskCredentials(record)).toBe(record);
    },
  );

  test('a tag and a profile are masked by their names', () => {
    expect(
      maskCredentials([
        { name: 'db_password', value: 'abc' },
        { name: 'api_key', min: 'abc', max: 'xyz', null_count: 0 },
        { name: 'secret', value: 'true' },
      ]),
    ).toEqual([
      { name: 'db_password', value: '*****' },
      { name: 'api_key', min: '*****', max: '*****', null_count: 0 },
      { name: 'secret', value: 'true' },
    ]);
  });

  test("a metric view's YAML is masked through its own quotes, and stays YAML", () => {
    const yaml = [
      '# password=«abc»',
      'joins:',
      '  - on: source.token=dim.token',
      "dimensions:\n  - expr: 'md5(email || ''«salt»'')'\n",
    ].join('\n');

    expect(maskCredentials({ yaml: written(yaml) }).yaml).toBe(masked(yaml));
  });
});

test('no text makes it fail', () => {
  const piece = fc.constantFrom(
    ...['password', 'token', 'md5(', ')', "'", '"', '`', '\\', '=', ': ', ' ', 'abc', ','],
    ...['s3://', ':', '@', '/', '--', '/*', '\n', '$$', 'SET '],
  );

  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      const text = pieces.join('');

      expect(maskCredentials({ sql: text, yaml: text, comment: text })).toEqual({
        sql: expect.any(String),
        yaml: expect.any(String),
        comment: expect.any(String),
      });
    }),
    { seed: 20_261_229, numRuns: 2000 },
  );
});
