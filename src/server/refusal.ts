import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { z } from 'zod';

/** Every answer with a status of 400 or more. Both fields hold the same sentence. */
export const Problem = z.object({ error: z.string(), detail: z.string() }).meta({ id: 'Problem' });

export type Problem = z.infer<typeof Problem>;

/** A request that is turned down, with a sentence that is fit to show. */
export function refusal(status: ContentfulStatusCode, message: string): HTTPException {
  return new HTTPException(status, { message });
}
