import { unescape as percentDecode } from 'node:querystring';
import type { Environment } from '../config/environment.js';

export interface ProxySetting {
  /** The variable or config key. Messages name this, since the address can hold a password. */
  name: string;
  address: string;
}

/** How this machine reaches other hosts. A proxy's address is validated only when it is used. */
export interface NetworkSettings {
  httpsProxy: ProxySetting | undefined;
  httpProxy: ProxySetting | undefined;
  noProxy: string;
  extraCaPath: string | undefined;
}

export function networkSettings(env: Environment): NetworkSettings {
  return {
    httpsProxy: proxyIn(env, 'https_proxy'),
    httpProxy: proxyIn(env, 'http_proxy'),
    noProxy: env.no_proxy || env.NO_PROXY || '',
    extraCaPath: env.NODE_EXTRA_CA_CERTS || undefined,
  };
}

/** Undefined unless it is an HTTP or HTTPS proxy. As in curl, the scheme may be left out. */
export function parseProxyAddress(address: string): URL | undefined {
  const written = address.includes('://') ? address : `http://${address}`;
  if (!/^https?:\/\//i.test(written) || !URL.canParse(written)) return undefined;

  const url = new URL(written);

  // A bare / or # in a password ends the host early, and the user name would pass for the host.
  return url.pathname === '/' && url.search === '' && url.hash === '' ? url : undefined;
}

/** What Basic authentication sends for the user and password in an address, if it has any. */
export function basicAuthOf({ username, password }: URL): string | undefined {
  if (username === '' && password === '') return undefined;

  return Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`).toString('base64');
}

/** Each form in which a proxy's password could appear in a message. */
export function proxySecrets({ httpsProxy, httpProxy }: NetworkSettings): (string | undefined)[] {
  return [httpsProxy, httpProxy].flatMap((proxy) => {
    if (!proxy?.address.includes('@')) return [];

    const url = parseProxyAddress(proxy.address);

    return [
      proxy.address,
      url?.password ? `:${url.password}@` : undefined,
      url && basicAuthOf(url),
    ];
  });
}

/** Lower case wins, as it does for curl. */
function proxyIn(env: Environment, variable: string): ProxySetting | undefined {
  for (const name of [variable, variable.toUpperCase()]) {
    const address = env[name]?.trim();
    if (address) return { name, address };
  }

  return undefined;
}
