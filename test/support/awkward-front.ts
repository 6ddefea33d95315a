import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { createCertificate } from './certificate.js';
import { onFinished } from './lifetime.js';
import { scratchFolder } from './scratch.js';

const SIGN_IN_PAGE = '<!doctype html><title>Sign in</title><form><input type="password"></form>';

/**
 * Stands in front of any fake, and answers as awkwardly as a real service can.
 *
 * A behaviour is `(request, forward) => reply`. A request is `{method, path, headers, body, text}`,
 * where `text` is its path, AWS operation and body together. A reply is `{status, headers, body}`,
 * and `forward()` gives the fake's own.
 */
export class AwkwardFront {
  requests = [];
  behaviour = promptly;

  /** It has the fake's scheme and path, and lasts as long as the current test. */
  static async before(fakeUrl, fakeCertificatePath = undefined) {
    const front = new AwkwardFront();
    const fake = new URL(fakeUrl);
    const identity = fake.protocol === 'https:' && (await createCertificate(scratchFolder()));
    const ca = fakeCertificatePath && readFileSync(fakeCertificatePath);

    const server = identity ? https.createServer(identity) : http.createServer();
    server.on('request', (incoming, response) =>
      front.#answer(incoming, response, { fake, ca }).catch(() => response.destroy()),
    );

    await once(server.listen(0, '127.0.0.1'), 'listening');
    onFinished(() => {
      server.close();
      server.closeAllConnections();
    });

    front.url = fakeUrl.replace(fake.host, `127.0.0.1:${server.address().port}`);
    front.certificatePath = identity ? identity.certPath : undefined;

    return front;
  }

  /** The text of each request that had already been made. */
  get repeats() {
    const made = new Set();

    return this.requests
      .filter(({ method, text }) => made.size === made.add(`${method} ${text}`).size)
      .map(({ method, text }) => `${method} ${text}`);
  }

  async #answer(incoming, response, target) {
    const { method, url: path, headers } = incoming;
    const body = Buffer.concat(await incoming.toArray());
    const text = [path, headers['x-amz-target'], body.toString('latin1')].join(' ');
    const request = { method, path, headers, body, text };

    this.requests.push(request);

    const reply = await this.behaviour(request, () => forward(request, target));
    response.writeHead(reply.status, reply.headers).end(reply.body);
  }
}

async function forward({ method, path, headers, body }, { fake, ca }) {
  const { hostname, port, protocol } = fake;
  const outgoing = (protocol === 'https:' ? https : http)
    .request({ hostname, port, method, path, headers, ca })
    .end(body);

  const [response] = await once(outgoing, 'response');
  const bytes = Buffer.concat(await response.toArray());

  // A behaviour may change the body, so the headers must not describe it.
  const {
    'content-length': _length,
    'transfer-encoding': _chunks,
    'content-encoding': encoding,
    ...rest
  } = response.headers;

  return {
    status: response.statusCode,
    headers: rest,
    body: encoding === 'gzip' ? gunzipSync(bytes) : bytes,
  };
}

export const promptly = (_request, forward) => forward();

/** Applies a behaviour only to the requests whose text holds a string or matches a pattern. */
export function only(pattern, behaviour) {
  const matches = (text) => (pattern.test ? pattern.test(text) : text.includes(pattern));

  return (request, forward) => (matches(request.text) ? behaviour(request, forward) : forward());
}

export function withLatency(ms) {
  return async (_request, forward) => {
    await sleep(ms);

    return forward();
  };
}

/** What a gateway with single sign-on answers in the service's place. */
export const htmlPage = () => ({
  status: 200,
  headers: { 'content-type': 'text/html' },
  body: SIGN_IN_PAGE,
});

export const emptyOk = () => ({ status: 200, headers: {}, body: '' });

/** The fake's JSON reply, less every list at its top level. */
export async function withoutLists(_request, forward) {
  const reply = await forward();
  const fields = Object.entries(JSON.parse(reply.body)).filter(
    ([, value]) => !Array.isArray(value),
  );

  return { ...reply, body: JSON.stringify(Object.fromEntries(fields)) };
}

/** Serves the first page for ever, with the tokens A, B, A… that `withToken(page, token)` puts in. */
export function cyclingPages(withToken) {
  let first;

  return async ({ text }, forward) => {
    if (!text.includes('cycling-token-')) first = await forward();

    const next = text.includes('cycling-token-A') ? 'cycling-token-B' : 'cycling-token-A';

    return { ...first, body: JSON.stringify(withToken(JSON.parse(first.body), next)) };
  };
}

/** Fails every request that mentions one record, however often it is tried. */
export function alwaysFailing(record, status = 500) {
  return only(record, () => ({
    status,
    headers: { 'content-type': 'application/json' },
    body: '{"message":"Internal Server Error"}',
  }));
}
