import { OpenAPIHono } from '@hono/zod-openapi';
import type { McpHttpHandler } from '@modelcontextprotocol/server';
import { mapKeys } from 'es-toolkit/object';
import type { Context } from 'hono';
import type { z } from 'zod';
import type { CachedRun, RunCache } from '../cache/run-cache.js';
import type { Secrets } from '../credentials/secrets.js';
import type { Sources } from '../sources/sources.js';
import type { Store } from '../store/store.js';
import { Problem, refusal } from './refusal.js';
import type { RunWatch } from './run-watch.js';
import type { Scans } from './scans.js';
import { validate } from './validate.js';
import type { Verifications } from './verifications.js';
import type { WebOptions } from './web-options.js';

/** Enough for the key of a group of some 20,000 tables. */
const LARGEST_BODY_BYTES = 1024 * 1024;

/** What the routes work with. */
export interface Services {
  options: WebOptions;
  store: Store;
  secrets: Secrets;
  cache: RunCache;
  scans: Scans;
  verifications: Verifications;
  runWatch: RunWatch;
  sources: Sources;
  mcp: McpHttpHandler;
}

export interface RouteContext extends Services {
  latest: CachedRun;
}

type Method = 'get' | 'post' | 'delete';

interface Route<Params, Query, Body, Answer> {
  summary: string;
  params?: Params;
  query?: Query;
  /** Other names for query parameters, each with the name that it stands for. */
  aliases?: Record<string, string>;
  /** Query parameters that may be repeated. Their values are joined by commas. */
  lists?: string[];
  body?: Body;
  /** The compiler holds the handler to this schema. Answers are not parsed at run time. */
  answer: Answer;
  handle(
    request: RouteContext & { params: z.infer<Params>; query: z.infer<Query>; body: z.infer<Body> },
  ): Promise<z.infer<Answer> | Response>;
}

/** Routes under `/api`. One description validates a route, and lists it in the OpenAPI document. */
export class Api {
  readonly hono = new OpenAPIHono();
  readonly #services: Services;

  constructor(services: Services) {
    this.#services = services;
  }

  /** `endpoint` is a method and a path, such as `GET /groups/{id}`. */
  add<
    Params extends z.ZodObject,
    Query extends z.ZodObject,
    Body extends z.ZodObject,
    Answer extends z.ZodType,
  >(
    endpoint: `${Uppercase<Method>} /${string}`,
    {
      summary,
      params,
      query,
      aliases = {},
      lists = [],
      body,
      answer,
      handle,
    }: Route<Params, Query, Body, Answer>,
  ): void {
    const [verb = '', path = ''] = endpoint.split(' ');
    const method = verb.toLowerCase() as Method;

    this.hono.openAPIRegistry.registerPath({
      method,
      path,
      summary,
      request: { params, query, body: body && { required: true, content: json(body) } },
      responses: {
        200: { description: summary, content: json(answer) },
        default: { description: 'What is wrong, and what to do', content: json(Problem) },
      },
    });

    this.hono.on(method, path.replace(/\{(\w+)\}/g, ':$1'), async (context) => {
      const asked = mapKeys(context.req.query(), (_, key) => aliases[key] ?? key);
      for (const key of lists) if (key in asked) asked[key] = String(context.req.queries(key));

      const result = await handle({
        ...this.#services,
        params: validate(params, context.req.param()),
        query: validate(query, asked),
        body: validate(body, body ? await readJson(context) : {}),
        latest: await this.#services.cache.current(),
      });

      return result instanceof Response ? result : context.json(result as object);
    });
  }
}

/**
 * A schema with an `id` in its metadata becomes a named component. Make one nullable with
 * `.or(z.null())`, because the generator describes its `.nullable()` wrongly.
 */
function json(schema: z.ZodType): Record<string, { schema: z.ZodType }> {
  return { 'application/json': { schema } };
}

/** Hono's `bodyLimit` copies the request, which fails under its Node adapter unless globals are patched. */
async function readJson({ req }: Context): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let size = 0;

  for await (const chunk of req.raw.body ?? []) {
    size += chunk.length;
    if (size > LARGEST_BODY_BYTES) throw refusal(413, 'The body is larger than 1 MB.');

    chunks.push(chunk);
  }

  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw refusal(422, 'The body must be JSON.');
  }
}
