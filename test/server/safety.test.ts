import { describe, expect, test } from 'vitest';
import { webOptions } from '../../src/cli/web-options.js';
import { forFile } from '../support/lifetime.js';
import { Project } from '../support/project.js';
import { serveWeb } from '../support/web.js';

const DISMISSAL = { body: { group_key: 'a.s.t,b.s.t', group_type: 'object', rationale: 'Fine' } };

const statusOf = async (web, method, path, headers) =>
  (await web.send(method, path, { ...(method === 'POST' && DISMISSAL), headers })).status;

const empty = forFile(() => serveWeb(new Project()));

describe('operations', () => {
  test.each([
    [true, 200],
    [false, 503],
  ])('health follows the worker, and takes no token: %s', async (isPolling, status) => {
    const web = await serveWeb(new Project({ LAKEMAP_ACCESS_TOKEN: 'right' }), {
      isHealthy: () => isPolling,
    });

    expect(await statusOf(web, 'GET', '/healthz')).toBe(status);
  });
});

describe('who may ask', () => {
  test('a token may have any letters, in either scheme and either encoding', async () => {
    const token = 'clé-secrète';
    const web = await serveWeb(new Project({ LAKEMAP_ACCESS_TOKEN: token }));
    const statusWith = (authorization) => statusOf(web, 'GET', '/api/overview', { authorization });

    expect([
      await statusWith(`Bearer ${Buffer.from(token).toString('latin1')}`),
      await statusWith(`Bearer ${token}`),
      await statusWith(`Basic ${Buffer.from(`me:${token}`).toString('base64')}`),
      await statusWith('Bearer clè-secrète'),
    ]).toEqual([200, 200, 200, 401]);
  });

  test('only a loopback name, or one that is allowed', async () => {
    const web = await serveWeb(
      new Project().useExport({}, { app: { allowed_hosts: ['Maps.example'] } }),
    );
    const under = (host) => statusOf(web, 'GET', '/api/overview', { host });

    expect([
      await under('localhost:1'),
      await under('maps.example'),
      await under('rebound.example'),
    ]).toEqual([200, 200, 403]);
  });

  test.each([
    [{}, 200],
    [{ 'sec-fetch-site': 'same-origin' }, 200],
    [{ host: 'localhost:1', origin: 'http://localhost:1' }, 200],
    [{ host: 'localhost:1', origin: 'http://localhost:2' }, 403],
    [{ origin: 'https://other.example' }, 403],
    [{ origin: 'null' }, 403],
    [{ 'sec-fetch-site': 'cross-site' }, 403],
    [{ 'sec-fetch-site': 'same-site' }, 403],
  ])('a write with %j gets %i', async (headers, status) => {
    await empty.send('DELETE', `/api/duplicates/dismiss/${DISMISSAL.body.group_key}`);

    expect(await statusOf(empty, 'POST', '/api/duplicates/dismiss', headers)).toBe(status);
    expect(await empty.get('/duplicates/dismissed')).toHaveLength(status === 200 ? 1 : 0);
  });

  test('a token is taken as a password or a bearer', async () => {
    const web = await serveWeb(new Project({ LAKEMAP_ACCESS_TOKEN: 'ri:ght' }));
    const given = (authorization) => statusOf(web, 'GET', '/api/overview', { authorization });

    expect([await given(`Basic ${btoa('any:ri:ght')}`), await given('Bearer ri:ght')]).toEqual([
      200, 200,
    ]);
    expect([
      await given(`Basic ${btoa('any:wrong')}`),
      await given('Bearer'),
      await given(''),
    ]).toEqual([401, 401, 401]);
    expect((await web.send('GET', '/')).headers['www-authenticate']).toBe('Basic realm="lakemap"');
  });

  test("beyond loopback takes a token or Databricks Apps' proxy", () => {
    const optionsWith = (env, flags) => {
      const project = new Project(env);

      return webOptions({ ...project, options: {} }, project.config(), flags);
    };

    expect(optionsWith({}, {})).toMatchObject({ host: '127.0.0.1', port: undefined });
    expect(() => optionsWith({}, { host: '0.0.0.0' })).toThrow('Set LAKEMAP_ACCESS_TOKEN');
    expect(optionsWith({ LAKEMAP_ACCESS_TOKEN: 'x' }, { host: '0.0.0.0' }).host).toBe('0.0.0.0');
    expect(optionsWith({ DATABRICKS_APP_PORT: '8000' }, {})).toMatchObject({
      host: '0.0.0.0',
      port: 8000,
    });
    expect(() => optionsWith({ DATABRICKS_APP_PORT: 'x' }, {})).toThrow('not a port');
  });
});

describe('answers', () => {
  test('the app is served under a policy, for any of its addresses', async () => {
    const web = await serveWeb(new Project());
    const { status, headers, text } = await web.send('GET', '/runs/3');

    expect([status, headers['content-type']]).toEqual([200, 'text/html; charset=utf-8']);
    expect(headers['content-security-policy']).toMatch(
      /^default-src 'self';.*frame-ancestors 'none'/,
    );
    expect(await statusOf(web, 'GET', /\/assets\/[^"]+\.js/.exec(text)[0])).toBe(200);

    for (const path of ['/assets/none.js', '/assets/..%2F..%2F..%2Fpackage.json', '/api/none']) {
      expect(await statusOf(web, 'GET', path), path).toBe(404);
    }
  });

  test.each([
    ['/tables?limit=201', 'limit'],
    ['/tables?offset=-1', 'offset'],
    ['/groups?hide=nothing', 'hide'],
    ['/groups/1e99', 'id'],
    ['/table?name=a%00', 'NUL'],
    ['/search', 'q'],
  ])('%s is refused, naming %s', async (path, cause) => {
    const { status, body } = await empty.send('GET', `/api${path}`);

    expect([status, body.detail]).toEqual([422, expect.stringContaining(cause)]);
  });

  test('a body must be JSON, and small', async () => {
    expect((await empty.post('/duplicates/dismiss', '{')).body.detail).toBe(
      'The body must be JSON.',
    );
    expect((await empty.post('/duplicates/dismiss', 'x'.repeat(2 ** 20 + 1))).status).toBe(413);
  });

  test('a fault is logged, and not shown', async () => {
    const project = new Project();
    const web = await serveWeb(project);
    await (await project.store()).db.schema.dropTable('dismissal').execute();

    const { status, text } = await web.send('GET', '/api/duplicates/dismissed');

    expect(status).toBe(500);
    expect(text).not.toMatch(/dismissal|\.ts|stack/);
    expect(web.log.join()).toContain('no such table');
  });
});
