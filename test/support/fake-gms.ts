import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { setImmediate } from 'node:timers/promises';
import { applyPatch } from './gms-patches.js';
import { onFinished } from './lifetime.js';

export const GMS_TOKEN = 'gms-marker-83be';

const MIB = 1024 * 1024;
const TIME_SERIES = /^(datasetProfile|datasetUsageStatistics|operation|queryUsageStatistics)$/;

/**
 * DataHub's metadata server, with its state and its documented rules. `intercept(proposals)` can
 * answer a write with a status, or hold it up.
 */
export class FakeGms {
  version = 'v1.6.0';
  patchesSiblings = true;
  isDown = false;
  intercept = () => undefined;

  /** Each as `{method, url, headers, bytes, proposals}`. */
  requests = [];
  /** Every proposal that it stored, in order. */
  written = [];
  /** What a real server would have lost without a word. A test that leaves any fails. */
  violations = [];
  mostInFlight = 0;
  /** How many reads go by before what is queued is stored. */
  lag = 0;

  #aspects = new Map();
  #rows = new Map();
  #inFlight = new Set();
  #queue = [];

  /** `tls` are the options of an HTTPS server. */
  static async start(tls = undefined) {
    const gms = new FakeGms();
    const server = tls ? https.createServer(tls) : http.createServer();

    // On a busy machine it would close an idle connection just as that is used again.
    server.keepAliveTimeout = 0;

    server.on('request', async (request, response) => {
      try {
        const bytes = Buffer.concat(await request.toArray());
        const [status, body = {}] = await gms.#answer(request, bytes);

        response.writeHead(status).end(JSON.stringify(body));
      } catch (error) {
        if (error.code !== 'ECONNRESET') gms.violations.push(error.stack);
        response.destroy();
      }
    });

    await once(server.listen(0, '127.0.0.1'), 'listening');
    gms.url = `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;

    onFinished(() => {
      server.close();
      server.closeAllConnections();
      if (gms.violations.length > 0) throw new Error(gms.violations.join('\n'));
    });

    return gms;
  }

  sink(keys = {}) {
    return {
      type: 'datahub-rest',
      config: { server: this.url, token: GMS_TOKEN, retry_max_times: 0, ...keys },
    };
  }

  aspect(urn, name) {
    return this.#aspects.get(urn)?.[name];
  }

  /** As a person does in the UI, or another connector. */
  put(urn, name, aspect) {
    this.#aspects.set(urn, { ...this.#aspects.get(urn), [name]: aspect });
  }

  rows(urn, name) {
    return Object.values(this.#rows.get(urn)?.[name] ?? {});
  }

  get state() {
    return structuredClone({
      aspects: Object.fromEntries(this.#aspects),
      rows: Object.fromEntries(this.#rows),
    });
  }

  /** What has been written since this was last called, as "CHANGE aspect urn". */
  takeWrites() {
    return this.written
      .splice(0)
      .map(({ changeType, aspectName, entityUrn }) => `${changeType} ${aspectName} ${entityUrn}`);
  }

  wipe() {
    this.#aspects.clear();
    this.#rows.clear();
  }

  async #answer(request, bytes) {
    const { method, url, headers } = request;
    const seen = { method, url, headers, bytes: bytes.length, proposals: [] };
    this.requests.push(seen);

    if (this.isDown) return [502];
    if (url === '/config') {
      return [
        200,
        { noCode: 'true', versions: { 'acryldata/datahub': { version: this.version } } },
      ];
    }
    if (headers.authorization !== `Bearer ${GMS_TOKEN}`) return [401];
    if (headers['x-restli-protocol-version'] !== '2.0.0') return [400];
    if (method === 'GET') return this.#read(url);

    if (url === '/aspects?action=getTimeseriesAspectValues')
      return this.#readRows(JSON.parse(bytes));

    const proposals = decode(method, url, JSON.parse(bytes));
    if (proposals === undefined) return [404];

    seen.proposals = proposals;
    if (proposals.length > 200 || bytes.length > 15 * MIB)
      return this.#violated('A request is over the limits');

    const urns = new Set(proposals.map(({ entityUrn }) => entityUrn));
    if ([...this.#inFlight].some((other) => [...urns].some((urn) => other.has(urn))))
      this.violations.push('Two requests about one entity are in flight');

    this.#inFlight.add(urns);
    this.mostInFlight = Math.max(this.mostInFlight, this.#inFlight.size);

    const land = () => this.#inFlight.delete(urns);
    request.socket.once('close', land);

    await setImmediate();
    const status = await this.intercept(proposals);

    request.socket.off('close', land);
    land();

    return status ? [status, { message: 'Not this one.' }] : this.#write(url, proposals);
  }

  #read(url) {
    const [, urn, name] = /^\/aspects\/([^():,]+)\?aspect=(\w+)&version=0$/.exec(url) ?? [];
    if (urn === undefined) return [url.startsWith('/aspects/') ? 400 : 404];

    if (this.lag > 0) this.lag -= 1;
    else for (const proposal of this.#queue.splice(0)) this.#store(proposal);

    const aspect = this.aspect(decodeURIComponent(urn), name);

    return aspect ? [200, { version: 0, aspect: { [`com.linkedin.${name}`]: aspect } }] : [404];
  }

  #readRows({ urn, aspect, startTimeMillis, endTimeMillis, limit }) {
    if (limit === undefined) return [500];

    const values = this.rows(urn, aspect)
      .filter(({ timestampMillis: time }) => time >= startTimeMillis && time <= endTimeMillis)
      .map((row) => ({ aspect: { value: JSON.stringify(row), contentType: 'application/json' } }));

    return [200, { value: { values } }];
  }

  /** One proposal that fails validation has the whole request refused. */
  #write(url, proposals) {
    const undefinedProperty = proposals
      .filter(({ aspectName }) => aspectName === 'structuredProperties')
      .flatMap(({ value }) => value.properties ?? (value.patch ?? value).map((each) => each.value))
      .find((each) => each && !this.aspect(each.propertyUrn, 'propertyDefinition'));

    if (undefinedProperty)
      return [422, { message: `${undefinedProperty.propertyUrn} is not defined` }];

    for (const proposal of proposals) {
      const fault = silentFault(proposal);

      if (fault) this.violations.push(`${proposal.aspectName} of ${proposal.entityUrn}: ${fault}`);
      else if (this.#cannotPatch(proposal)) {
        if (!proposal.isQueued) return [500, { message: 'Patching not supported' }];
      } else if (proposal.isQueued && this.lag > 0) this.#queue.push(proposal);
      else this.#store(proposal);
    }

    if (!url.startsWith('/openapi/')) return [200, { value: 'success' }];

    return [url.endsWith('true') ? 202 : 200, proposals.map(({ entityUrn: urn }) => ({ urn }))];
  }

  #cannotPatch({ entityUrn, aspectName, changeType }) {
    if (changeType !== 'PATCH') return false;
    if (aspectName === 'siblings') return !this.patchesSiblings;

    const columnEdges = this.aspect(entityUrn, aspectName)?.fineGrainedLineages ?? [];

    return columnEdges.some(({ downstreams }) => downstreams?.length !== 1);
  }

  #store(proposal) {
    const { entityUrn: urn, aspectName: name, changeType, value, headers } = proposal;
    const held = this.aspect(urn, name);

    this.written.push(proposal);

    if (TIME_SERIES.test(name)) {
      const { timestampMillis, eventGranularity, messageId, partitionSpec } = value;
      const identity = JSON.stringify([
        timestampMillis,
        eventGranularity,
        messageId,
        partitionSpec,
      ]);
      const series = this.#rows.get(urn) ?? {};

      this.#rows.set(urn, { ...series, [name]: { ...series[name], [identity]: value } });
    } else if (changeType === 'PATCH') {
      this.put(urn, name, applyPatch(name, held, value, { isOld: this.version < 'v1.6' }));
    } else if (changeType === 'UPSERT' || held === undefined) {
      this.put(urn, name, value);
    } else if (headers?.['If-None-Match'] !== '*') {
      this.violations.push(`${name} of ${urn} exists already`);
    }
  }

  #violated(message) {
    this.violations.push(message);

    return [400, { message }];
  }
}

function decode(method, url, body) {
  const [, entityType, queued] = /^\/openapi\/v3\/entity\/(\w+)\?async=(\w+)$/.exec(url) ?? [];

  if (entityType) {
    return body.flatMap(({ urn, ...aspects }) =>
      Object.entries(aspects).map(([aspectName, { value, systemMetadata }]) => ({
        entityType,
        entityUrn: urn,
        changeType: method === 'PATCH' ? 'PATCH' : 'UPSERT',
        aspectName,
        value: method === 'PATCH' ? { ...value } : value,
        systemMetadata,
        isQueued: queued === 'true',
        bytes: JSON.stringify(value).length,
      })),
    );
  }

  const proposals = {
    '/aspects?action=ingestProposal': [body.proposal],
    '/aspects?action=ingestProposalBatch': body.proposals,
  }[url];

  return proposals?.map(({ aspect, ...rest }) => {
    const type = rest.changeType === 'PATCH' ? 'application/json-patch+json' : 'application/json';
    if (aspect.contentType !== type) throw new Error(`A ${rest.changeType} must be ${type}`);
    if (!['true', 'false'].includes(body.async)) throw new Error('async must be a string');

    return {
      ...rest,
      // The server reads a byte to a character.
      value: JSON.parse(String(Buffer.from(aspect.value, 'latin1'))),
      isQueued: body.async === 'true',
      bytes: aspect.value.length,
    };
  });
}

function silentFault({ entityType, entityUrn, aspectName, value, isQueued, bytes }) {
  if (!entityUrn.startsWith(`urn:li:${entityType}:`)) return 'the URN is of another type';
  if (isQueued && bytes > 5 * MIB) return 'too large for the queue';
  if (isQueued && aspectName === 'propertyDefinition') return 'a definition must not be queued';

  const leaves = [entityUrn, ...leavesOf(value)];
  if (leaves.includes(null)) return 'it holds a null';

  return leaves.some(isBadUrn) ? 'it holds a bad URN' : undefined;
}

function leavesOf(value) {
  return typeof value === 'object' && value !== null
    ? Object.values(value).flatMap(leavesOf)
    : [value];
}

function isBadUrn(text) {
  if (typeof text !== 'string' || !text.startsWith('urn:li:')) return false;

  const encoded = encodeURIComponent(text)
    .replace(/[()!~']/g, '%xx')
    .replaceAll('%20', '+');
  const isTooLong = encoded.length > 512 && !text.startsWith('urn:li:schemaField:');

  return isTooLong || text !== text.trim() || text.includes('\u241f');
}
