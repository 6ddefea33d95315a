import { OpenAPIHono, z } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { takeTurn } from '../store/take-turn.js';

/** A request that is turned down, with a sentence that is fit to show. */
export function refusal(status: ContentfulStatusCode, message: string): HTTPException {
  return new HTTPException(status, { message });
}

/** Enough for the key of a group of some 20,000 tables. */
const LARGEST_BODY_BYTES = 1024 * 1024;

const NOTHING = z.object({});
const PROBLEM = z.object({ error: z.string(), detail: z.string() }).openapi('Problem');

interface Route<Params, Query, Body, Answer> {
  summary: string;
  params?: Params;
  query?: Query;
  body?: Body;
  /** It may have more fields than this names. */
  answer: Answer;
}

interface Request<Params, Query, Body> {
  params: z.output<Params>;
  query: z.output<Query>;
  body: z.output<Body>;
  context: Context;
}

/** Routes under `/api`. Each is validated, and listed in the OpenAPI document, from one description. */
export class ApiRoutes {
  readonly hono = new OpenAPIHono();

  add<
    Answer extends z.ZodType,
    Params extends z.ZodObject = typeof NOTHING,
    Query extends z.ZodObject = typeof NOTHING,
    Body extends z.ZodObject = typeof NOTHING,
  >(
    method: 'get' | 'post' | 'delete',
    path: string,
    { summary, params, query, body, answer }: Route<Params, Query, Body, Answer>,
    handle: (request: Request<Params, Query, Body>) => Promise<z.output<Answer> | Response>,
  ): void {
    const json = (schema: z.ZodType): Record<string, { schema: z.ZodType }> => ({
      'application/json': { schema },
    });

    this.hono.openAPIRegistry.registerPath({
      method,
      path,
      summary,
      request: { params, query, body: body && { required: true, content: json(body) } },
      responses: {
        200: { description: summary, content: json(answer) },
        default: { description: 'What is wrong, and what to do', content: json(PROBLEM) },
      },
    });

    this.hono.on(method, path.replace(/\{(\w+)\}/g, ':$1'), async (context) => {
      const result = await handle({
        params: validate(params, context.req.param()),
        query: validate(query, context.req.query()),
        body: validate(body, body ? await readJson(context) : {}),
        context,
      });

      return result instanceof Response ? result : context.json(result as object);
    });
  }
}

function validate<Schema extends z.ZodObject>(
  schema: Schema | undefined,
  input: unknown,
): z.output<Schema> {
  const result = (schema ?? NOTHING).safeParse(input);
  if (result.success) return result.data as z.output<Schema>;

  const faults = result.error.issues.map(
    ({ path, message }) => `${path.join('.') || 'The body'}: ${message}`,
  );

  throw refusal(422, `${faults.slice(0, 5).join('; ')}.`);
}

/** Hono's own limit copies the request, which fails on the Node adapter's unless globals are patched. */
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

/** PostgreSQL refuses a NUL, and no name holds one. */
export function text(longest = 2000): z.ZodString {
  return z
    .string()
    .max(longest)
    .refine((value) => !value.includes('\0'), 'must not hold a NUL character');
}

export const flag = z
  .enum(['true', 'false'])
  .optional()
  .transform((value) => value === 'true');

/** Sends a long list as it is read, inside any text that comes before and after it. */
export function streamList(pages: AsyncIterable<unknown[]>, before = '', after = ''): Response {
  async function* pieces(): AsyncGenerator<Uint8Array> {
    let separator = '';

    yield Buffer.from(`${before}[`);

    for await (const page of pages) {
      if (page.length === 0) continue;

      yield Buffer.from(separator + JSON.stringify(page).slice(1, -1));
      separator = ',';
      await takeTurn();
    }

    yield Buffer.from(`]${after}`);
  }

  return new Response(pieces(), { headers: { 'content-type': 'application/json' } });
}
