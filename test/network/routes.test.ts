import { expect, test } from 'vitest';
import { ambientSecrets } from '../../src/config/config.js';
import { proxyFor } from '../../src/network/routes.js';
import { networkSettings, parseProxyAddress } from '../../src/network/settings.js';

const PROXY = 'http://127.0.0.1:1';

const chosen = (env, host, { port = 443, isSecure = true } = {}) =>
  proxyFor(networkSettings(env), { host, port, isSecure })?.name;

test('each scheme has its own variable, and lower case wins unless it is empty', () => {
  expect(chosen({ HTTPS_PROXY: PROXY, https_proxy: PROXY }, 'a.test')).toBe('https_proxy');
  expect(chosen({ HTTPS_PROXY: PROXY, https_proxy: '' }, 'a.test')).toBe('HTTPS_PROXY');
  expect(chosen({ HTTP_PROXY: PROXY }, 'a.test')).toBeUndefined();
  expect(chosen({ HTTP_PROXY: PROXY }, 'a.test', { isSecure: false })).toBe('HTTP_PROXY');
  expect(chosen({ HTTPS_PROXY: PROXY, no_proxy: 'a.test' }, 'a.test')).toBeUndefined();
});

test.each([
  ['', 'localhost', true],
  ['', 'app.localhost', true],
  ['', '127.8.0.1', true],
  ['', '[::1]', true],
  ['', '::ffff:127.0.0.1', true],
  ['', '127.0.0.1.corp.test', false],
  ['*', 'a.test', true],
  ['x.test, * ', 'a.test', true],
  ['corp.test', 'corp.test', true],
  ['corp.test', 'A.Corp.test.', true],
  ['corp.test', 'megacorp.test', false],
  ['.corp.test', 'corp.test', true],
  ['x.test *.CORP.test', 'a.b.corp.test', true],
  ['corp.test:443', 'a.corp.test', true],
  ['corp.test:8443', 'a.corp.test', false],
  ['192.0.2.0/24', '192.0.2.7', true],
  ['192.0.2.0/30', '192.0.2.7', false],
  ['192.0.2.0/99,/,:', '192.0.2.7', false],
  ['2.7', '192.0.2.7', false],
  ['192.0.2.7:443', '192.0.2.7', true],
  ['2001:db8::1', '[2001:db8:0::1]', true],
  ['[2001:db8::1]:80', '2001:db8::1', false],
])('with NO_PROXY=%j, %s goes direct: %s', (NO_PROXY, host, isDirect) => {
  expect(chosen({ HTTPS_PROXY: PROXY, NO_PROXY }, host) === undefined).toBe(isDirect);
});

test.each([
  ['proxy.test:3128', 'http://proxy.test:3128'],
  ['HTTPS://u:p@proxy.test/', 'https://proxy.test'],
  ['socks5://proxy.test', undefined],
  ['http://proxy.test:port', undefined],
  ['http://ana:12/34@proxy.test', undefined],
])('the proxy address %s is %s', (address, origin) => {
  expect(parseProxyAddress(address)?.origin).toBe(origin);
});

test("a proxy's password is a secret in each form that it travels in", () => {
  const secrets = ambientSecrets(undefined, { https_proxy: 'http://ana:s%40cret@proxy.test:1' });

  expect(secrets.redact(`ana:s%40cret@elsewhere, Basic ${btoa('ana:s@cret')}`)).toBe(
    'ana[redacted]elsewhere, Basic [redacted]',
  );
});
